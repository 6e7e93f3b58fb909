"""How long is a game, how does it end, and is everyone still in it?"""

from collections.abc import Sequence

import numpy as np

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import counted, in_100, listed, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, quantile
from playtest.reports.statistics.sample import AMOUNT, SHARE, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import Game

_GAME_BITS = 42
_LONGEST = 1 << 20
_SIMILAR = 0.25
_OFTEN = 0.01
_NOTABLY_UNFINISHED = 0.0005
_EXTREMES = {"max_long": "longest game", "max_short": "shortest game", "max_stuck": "game with no winner"}
_LABELS = {
    "median_minutes": "a typical game",
    "90th_percentile_minutes": "a long game (1 in 10 is longer)",
    "no_winner": "games with no winner",
    "unfinished": "games cut short",
    "comeback": "games that the halfway leader loses",
    "real_choice": "turns with a real choice",
    "sat_out": "turns watched after elimination",
}


def _lengths(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """An extreme game's number rides in the low bits of its length, so that the maximum keeps both."""
    games, length, numbers = rows[0], rows[0]["length"].astype("i8"), rows[0]["game"]
    finished = readings.finished(games, jobs[0])
    return {
        "lengths": np.bincount(length[finished]),
        "turns": np.bincount(readings.turns(games, jobs[0])[finished]),
        "max_long": np.array((length << _GAME_BITS | numbers).max()),
        "max_short": np.array((_LONGEST - length << _GAME_BITS | numbers).max()),
        "max_stuck": np.array(np.where(games["winner"] < 0, numbers, -1).max()),
    }


def _cut_short(rows: np.ndarray, job: Job) -> np.ndarray:
    return ~readings.finished(rows, job)


def _had_leader(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["halfway_leader"] >= 0) & (rows["winner"] >= 0))


def _came_back(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(_had_leader(rows, job) & (rows["halfway_leader"] != rows["winner"]))


def _eliminated(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows[job.rules.game.pace.knocked_out] > 0).sum(axis=1))


def _turns_sat_out(rows: np.ndarray, job: Job) -> np.ndarray:
    fell = rows[job.rules.game.pace.knocked_out]
    return np.asarray(((rows["length"][:, None] - fell) * (fell > 0)).sum(axis=1))


class _Pace(Experiment):
    def __init__(self, job: Job, weight: float, seconds_per_turn: float) -> None:
        super().__init__(weight, also=_lengths)
        self.job, self._minutes_a_turn = job, seconds_per_turn / 60
        game, read, finished = job.rules.game, self.read, self.read_finished
        self._length = finished(job, readings.column, "length")
        self._rates = {f"ended_{name}": read(job, readings.ended, int(code)) for code, name in game.endings.items()}
        self._rates |= {"no_winner": read(job, readings.nobody_won), "unfinished": read(job, _cut_short)}
        self._comebacks = read(job, _came_back), read(job, _had_leader)
        self._ratios = {}
        if game.has_column(game.pace.real_choices):
            choices, turns = finished(job, readings.column, game.pace.real_choices), finished(job, readings.turns)
            self._ratios["real_choice", RATE] = Ratio(choices.top, turns.top)
        if game.has_column(game.pace.knocked_out):
            self._ratios["sat_out", "turns"] = Ratio(finished(job, _turns_sat_out).top, finished(job, _eliminated).top)

    def _figures(self, sample: Sample) -> dict[tuple[str, str], Estimate | None]:
        unit = self.job.rules.game.length_unit
        figures = {("mean", unit): sample.estimate(self._length, AMOUNT)}
        for name, share in (("median", 0.5), ("90th_percentile", 0.9)):
            figures[name, unit], turns = (quantile(sample.tally[counts], share) for counts in ("lengths", "turns"))
            figures[f"{name}_minutes", "minutes"] = turns and turns * self._minutes_a_turn
        figures |= {(name, RATE): sample.rate(happened) for name, happened in self._rates.items()}
        figures["comeback", RATE] = sample.rate_among(*self._comebacks)
        return figures | {
            (name, unit): sample.estimate(ratio, SHARE if unit == RATE else AMOUNT)
            for (name, unit), ratio in self._ratios.items()
        }

    def rows(self, sample: Sample) -> list[Row]:
        keys = {"players": self.job.rules.players, "strategy": self.job.players[0].name}
        return [
            {
                **keys,
                "figure": name,
                "label": _LABELS.get(name, name.replace("ended_", "games that end: ").replace("_", " ")),
                **value.row(),
                "unit": unit,
                "axis": "in 100" if unit == RATE else unit,
            }
            for (name, unit), value in self._figures(sample).items()
            if value
        ]

    def extremes(self, sample: Sample) -> dict[str, int]:
        """The numbers of the games worth watching."""
        codes = {label: int(sample.tally[key]) for key, label in _EXTREMES.items()}
        return {label: code & (1 << _GAME_BITS) - 1 for label, code in codes.items() if code >= 0}


def _minutes(minutes: float) -> str:
    return counted(minutes, "minutes") if minutes >= 1 else counted(60 * minutes, "seconds")


def _length_finding(game: Game, rows: Sequence[Row], main: str, seconds_per_turn: float) -> Finding:
    """Of one player count."""
    at, players = {row["figure"]: row["estimate"] for row in rows_where(rows, strategy=main)}, rows[0]["players"]
    cut = f" {100 * at['unfinished']:.1f} in 100 were cut short, and are left out." * (
        at["unfinished"] >= _NOTABLY_UNFINISHED
    )
    if "median" not in at:
        return Finding(f"With {players} players, too few games finished to give a typical length.{cut}")
    typical = _minutes(at["median_minutes"])
    evidence = f": {counted(at['median'], game.length_unit)}"
    if game.printed_minutes:
        band, box = Band(*game.printed_minutes), "the {} to {} minutes on the box".format(*game.printed_minutes)
        wording = Wording(f"is longer than {box}", f"is shorter than {box}", f"lasts {box}", f"may last {box}")
        evidence += f", or about {typical}"
    else:
        band = Band.around(_SIMILAR * at["median_minutes"], at["median_minutes"])
        wording = Wording("", "", f"lasts about {typical}", f"lasts very roughly {typical}")
    evidence += f" at {counted(seconds_per_turn, 'seconds', None)} a turn."
    if "90th_percentile" in at:
        long = counted(at["90th_percentile"], game.length_unit)
        evidence += f" Nine in ten are over within {long} ({_minutes(at['90th_percentile_minutes'])})."
    levels = by_level(rows_where(rows, figure="median_minutes"))
    subject = f"With {players} players a typical game"
    return Claim(subject, wording, levels, main, band, evidence + cut, "minutes", "In minutes, it").finding()


def _drama_findings(game: Game, rows: Sequence[Row], told: Sequence[Row]) -> list[Finding]:
    at = {row["figure"]: estimate_in(row) for row in told}
    endings = [f"{name.replace('_', ' ')} {100 * at[f'ended_{name}'].value:.1f}" for name in game.endings.values()]
    texts = [f"How 100 games of {told[0]['players']} {told[0]['strategy']} players end: {listed(endings)}."]
    if "comeback" in at:
        texts.append(f"A sole leader at the halfway point goes on to lose {in_100(at['comeback'])}.")
    if "real_choice" in at:
        texts.append(f"There is {game.real_choice} on {in_100(at['real_choice'], 'turns')}.")
    if "sat_out" in at:
        texts.append(f"An eliminated player watches {with_range(at['sat_out'], 'more turns')} on average.")
    stuck = max(rows_where(rows, figure="no_winner"), key=lambda row: (row["low"], row["estimate"]))
    if stuck["estimate"]:
        rate = with_range(estimate_in(stuck) * 100, "in 100", 1 if stuck["estimate"] >= _OFTEN else 3)
        texts.append(f"Some games have no winner: {rate} with {stuck['players']} {stuck['strategy']} players.")
    return [Finding(text) for text in texts] + [Finding("Every game played had a winner.")] * (not stuck["estimate"])


def _title(rows: Sequence[Row], main: str, seconds_per_turn: float) -> str:
    typical = [row["estimate"] for row in rows_where(rows, figure="median_minutes", strategy=main)]
    if not typical:
        return "Too few games finished to give a typical length"
    span = " to ".join(dict.fromkeys(map(_minutes, (min(typical), max(typical))))).replace("minutes to", "to")
    return f"A typical game takes {span} at {counted(seconds_per_turn, 'seconds', None)} a turn ({main} play)"


def study(request: Request, size: Size, play: Play) -> list[Section]:
    game, bots, main = request.game, request.bots, request.bots.main.name
    seconds_per_turn = request.options.get("seconds_per_turn") or game.seconds_per_turn
    rule_sets = {rules.players: rules for rules in request.rule_sets(game.player_counts)}
    focus = game.default_players if game.default_players in rule_sets else min(rule_sets)
    experiments = [
        _Pace(alike(rules, player, request.seed, following=True), bots.weight(player), seconds_per_turn)
        for count, rules in rule_sets.items()
        for player in bots.levels(rules, search=count in (focus, usual_players(game)[0]))
    ]
    results = play(experiments, size)
    rows, replays, watch = results.rows(), {}, {}
    for each in sorted(
        experiments, key=lambda each: (each.job.players[0].name == main, each.job.rules.players == focus)
    ):
        count, name = each.job.rules.players, each.job.players[0].name
        for label, number in each.extremes(results[each]).items():
            if command := request.command("replay", "-p", count, "-s", name, "--seed", request.seed, "--game", number):
                which = f"{'a' if label == _EXTREMES['max_stuck'] else 'the'} {label}"
                replays[label], watch[label] = command, f"To watch {which} between {count} {name} players: {command}"
    told = (focus, *[count for count in rule_sets if count != focus][-1:])
    lengths = [_length_finding(game, rows_where(rows, players=count), main, seconds_per_turn) for count in told]
    drama = _drama_findings(game, rows, rows_where(rows, players=focus, strategy=main))
    common = [row["figure"] for row in rows if row["figure"].startswith("ended_") and 0.05 < row["estimate"] < 0.95]
    charted = ["median_minutes", "90th_percentile_minutes", "comeback", "real_choice", "sat_out", *common[:1]]
    charted = charted if any(row["figure"] in charted for row in rows) else ["no_winner"]
    title = _title(rows, main, seconds_per_turn)
    return [
        Section(
            "pace",
            "How long is a game, and how does it end?",
            [*lengths, *drama, *map(Finding, watch.values())],
            rows,
            Chart("curves", title, "", "$players", "$strategy", "$label", "players", only={"figure": charted}),
            method=(
                "A typical game is the median of those that finished: half are shorter. The seconds for a turn are a"
                " guess; time your own table and pass --seconds-per-turn."
            ),
            headline=True,
            data={"replay": replays},
        )
    ]
