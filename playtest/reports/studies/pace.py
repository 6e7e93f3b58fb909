"""How long is a game, how does it end, and is everyone still in it?"""

from collections.abc import Sequence

import numpy as np

from playtest.reports import readings
from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Row, Section, across_levels
from playtest.reports.lab import SEARCH_SPEED, Lab
from playtest.reports.prose import in_100, listed, with_range
from playtest.reports.stats import Estimate, estimate_in, quantile, wilson
from playtest.simulator.job import Job
from playtest.simulator.task import Tally

_GAME_BITS = 42
_LONGEST = 1 << 20
_SIMILAR = 0.25
_EXTREMES = {"max_long": "longest game", "max_short": "shortest game", "max_stuck": "game with no winner"}


def _lengths(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """An extreme game's number rides in the low bits of its length, so that the maximum keeps both."""
    games, length, numbers = rows[0], rows[0]["length"].astype("i8"), rows[0]["game"]
    return {
        "lengths": np.bincount(length),
        "turns": np.bincount(readings.turns(games, jobs[0])),
        "max_long": np.array((length << _GAME_BITS | numbers).max()),
        "max_short": np.array((_LONGEST - length << _GAME_BITS | numbers).max()),
        "max_stuck": np.array(np.where(games["winner"] < 0, numbers, -1).max()),
    }


def _had_leader(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["halfway_leader"] >= 0) & (rows["winner"] >= 0))


def _came_back(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(_had_leader(rows, job) & (rows["halfway_leader"] != rows["winner"]))


def _eliminated(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["eliminated_turn"] > 0).sum(axis=1))


def _turns_sat_out(rows: np.ndarray, job: Job) -> np.ndarray:
    fell = rows["eliminated_turn"]
    return np.asarray(((rows["length"][:, None] - fell) * (fell > 0)).sum(axis=1))


class _Table:
    def __init__(self, lab: Lab, job: Job) -> None:
        self.job, self.experiment = job, Experiment(lab.share_of_time(job.players[0]), _lengths)
        read, columns = self.experiment.read, lab.game.row_type.names or ()
        self.length = read(job, readings.column, "length")
        self.endings = {
            name: self.experiment.watch(read(job, readings.ended, int(code))) for code, name in lab.game.endings.items()
        }
        self.no_winner = self.experiment.watch(read(job, readings.nobody_won))
        self.comebacks = read(job, _came_back), read(job, _had_leader)
        self.ratios = {}
        if "real_choices" in columns:
            self.ratios["real_choice", RATE] = read(job, readings.column, "real_choices"), read(job, readings.turns)
        if "eliminated_turn" in columns:
            self.ratios["sat_out", "turns"] = read(job, _turns_sat_out), read(job, _eliminated)

    def rows(self, seconds_per_turn: float) -> list[Row]:
        experiment, unit = self.experiment, self.job.rules.game.length_unit
        figures: dict[tuple[str, str], Estimate | None] = {("mean", unit): experiment.mean(self.length)}
        for name, share in (("median", 0.5), ("90th_percentile", 0.9)):
            figures[name, unit] = quantile(experiment.tally["lengths"], share)
            turns = quantile(experiment.tally["turns"], share)
            figures[f"{name}_minutes", "minutes"] = turns and turns * (seconds_per_turn / 60)
        figures |= {(f"ended_{name}", RATE): experiment.rate(rate) for name, rate in self.endings.items()}
        figures["no_winner", RATE] = experiment.rate(self.no_winner)
        comebacks, led = map(experiment.total, self.comebacks)
        figures["comeback", RATE] = wilson(comebacks, led) if led else None
        for (name, kind), pair in self.ratios.items():
            ratio = experiment.ratio(*pair)
            figures[name, kind] = ratio and ratio.within(0, 1 if kind == RATE else np.inf)
        keys = {"players": self.job.rules.players, "strategy": self.job.players[0].name}
        labels = _labels(self.job)
        return [
            {
                **keys,
                "figure": name,
                "label": labels.get(name, name),
                **value.row(),
                "unit": kind,
                "axis": "in 100" if kind == RATE else kind,
            }
            for (name, kind), value in figures.items()
            if value
        ]

    def extremes(self, command: str) -> dict[str, str]:
        job, mask = self.job, (1 << _GAME_BITS) - 1
        flags = f"{command} -p {job.rules.players} -s {_quoted(job.players[0].name)} --seed {job.seed}"
        codes = {label: int(self.experiment.tally[key]) for key, label in _EXTREMES.items()}
        return {label: f"{flags} --game {code & mask}" for label, code in codes.items() if code >= 0}


def _quoted(text: str) -> str:
    return f'"{text}"' if " " in text else text


def _labels(job: Job) -> dict[str, str]:
    endings = {f"ended_{name}": f"games that end: {name.replace('_', ' ')}" for name in job.rules.game.endings.values()}
    return {
        **endings,
        "median_minutes": "a typical game",
        "90th_percentile_minutes": "a long game (1 in 10 is longer)",
        "no_winner": "games with no winner",
        "comeback": "games that the halfway leader loses",
        "real_choice": "turns with a real choice",
        "sat_out": "turns watched after elimination",
    }


def _length_finding(lab: Lab, rows: Sequence[Row], players: int, seconds_per_turn: float) -> Finding:
    at = {(row["strategy"], row["figure"]): estimate_in(row) for row in rows if row["players"] == players}
    minutes, printed = at[lab.main.name, "median_minutes"].value, lab.game.printed_minutes

    def answer(typical: Estimate) -> str | None:
        low, high = printed or (minutes * (1 - _SIMILAR), minutes * (1 + _SIMILAR))
        inside = f"within the printed {low} to {high} minutes" if printed else "about as long"
        return (
            "shorter"
            if typical.high < low
            else "longer"
            if typical.low > high
            else inside
            if low <= typical.low and typical.high <= high
            else None
        )

    text = (
        f"With {players} players a typical game lasts {at[lab.main.name, 'median'].value:.0f} {lab.game.length_unit},"
        f" about {minutes:.0f} minutes at {seconds_per_turn:g} seconds a turn; 1 in 10 goes beyond"
        f" {at[lab.main.name, '90th_percentile'].value:.0f}"
        f" ({at[lab.main.name, '90th_percentile_minutes'].value:.0f} minutes)."
    )
    text += f" The box says {printed[0]} to {printed[1]}." if printed else ""
    return across_levels(
        text, {level: answer(value) for (level, name), value in at.items() if name == "median_minutes"}
    )


def _drama_findings(lab: Lab, rows: Sequence[Row], players: int) -> list[Finding]:
    at = {
        row["figure"]: estimate_in(row) for row in rows if (row["players"], row["strategy"]) == (players, lab.main.name)
    }
    endings = [f"{name.replace('_', ' ')} {100 * at[f'ended_{name}'].value:.1f}" for name in lab.game.endings.values()]
    texts = [f"How 100 games of {players} players end: {listed(endings)}."]
    if "comeback" in at:
        texts.append(f"Whoever leads at the halfway point goes on to lose {in_100(at['comeback'])}.")
    if "real_choice" in at:
        texts.append(f"There is {lab.game.real_choice} on {in_100(at['real_choice'], 'turns')}.")
    if "sat_out" in at:
        texts.append(f"An eliminated player watches {with_range(at['sat_out'], 'more turns')} on average.")
    stuck = max((row for row in rows if row["figure"] == "no_winner"), key=lambda row: row["low"])
    where = (
        f"most often with {stuck['players']} {stuck['strategy']} players:"
        f" {with_range(estimate_in(stuck) * 1000, 'in 1,000', 2)}"
    )
    texts.append(f"Games with no winner come {where}." if stuck["estimate"] else "Every game had a winner.")
    return [Finding(text) for text in texts]


def study(lab: Lab, seconds: float) -> list[Section]:
    seconds_per_turn = lab.request.options.get("seconds_per_turn") or lab.game.seconds_per_turn
    counts = lab.tables(lab.game.player_counts)
    focus = (
        lab.game.default_players
        if any(rules.players == lab.game.default_players for rules in counts)
        else counts[0].players
    )
    tables = [
        _Table(lab, lab.alike(rules, player, following=True))
        for rules in counts
        for player in lab.levels(rules)
        if player.speed >= SEARCH_SPEED
        or lab.request.strategies
        or rules.players in (focus, usual_players(lab.game)[0])
    ]
    lab.play([table.experiment for table in tables], seconds)
    rows = [row for table in tables for row in table.rows(seconds_per_turn)]
    command = lab.request.options.get("replay", f"playtest replay {lab.game.name}")
    ordered = sorted(
        tables, key=lambda table: (table.job.players[0].name == lab.main.name, table.job.rules.players == focus)
    )
    extremes = {label: text for table in ordered for label, text in table.extremes(command).items()}
    others = [rules.players for rules in counts if rules.players != focus]
    lengths = [_length_finding(lab, rows, players, seconds_per_turn) for players in (focus, *others[-1:])]
    typical = [row["estimate"] for row in rows if (row["figure"], row["strategy"]) == ("median_minutes", lab.main.name)]
    span = listed(list(dict.fromkeys(f"{end:.0f}" for end in (min(typical), max(typical))))).replace("and", "to")
    common = [row["figure"] for row in rows if row["figure"].startswith("ended_") and 0.05 < row["estimate"] < 0.95]
    charted = ["median_minutes", "90th_percentile_minutes", "comeback", "real_choice", "sat_out", *common[:1]]
    return [
        Section(
            "pace",
            "How long is a game, and how does it end?",
            [
                *lengths,
                *_drama_findings(lab, rows, focus),
                *(Finding(f"To watch the {label}: {text}") for label, text in extremes.items()),
            ],
            rows,
            Chart(
                "curves",
                f"A typical game takes {span} minutes at {seconds_per_turn:g} seconds a turn ({lab.main.name} play)",
                "",
                "$players",
                "$strategy",
                "$label",
                label_axis="players",
                only={"figure": charted},
            ),
            method=(
                "A typical game is the median: half are shorter. The seconds for a turn are a guess;"
                " time your own table and pass --seconds-per-turn."
            ),
            headline=True,
            data={"replay": extremes},
        )
    ]
