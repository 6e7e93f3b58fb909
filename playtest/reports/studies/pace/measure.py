"""Each line-up's lengths and endings, and the games at their extremes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from playtest.reports.findings.sections import RATE
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import FigureValue
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import quantile
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import AMOUNT, SHARE, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.replay import Replay, replay
from playtest.strategies.loading.recipes import appraiser_for

_GAME_BITS = 42
_LONGEST = 1 << 20
_MOST_TURNS_TOLD = 200
NO_WINNER = "game with no winner"
_EXTREMES = {"max_long": "longest game", "max_short": "shortest game", "max_stuck": NO_WINNER}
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


def _had_leader(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["halfway_leader"] >= 0) & (rows["winner"] >= 0))


def _came_back(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(_had_leader(rows, job) & (rows["halfway_leader"] != rows["winner"]))


def _eliminated(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["eliminated_turn"] > 0).sum(axis=1))


def _turns_sat_out(rows: np.ndarray, job: Job) -> np.ndarray:
    fell = rows["eliminated_turn"]
    return np.asarray(((rows["length"][:, None] - fell) * (fell > 0)).sum(axis=1))


class _Lengths(Experiment[FigureValue]):
    def __init__(self, job: Job, weight: float, seconds_per_turn: float) -> None:
        super().__init__(weight, also=_lengths)
        self.job, self._minutes_a_turn = job, seconds_per_turn / 60
        game, read, finished = job.rules.game, self.read, self.read_finished
        self._length = finished(job, readings.column, "length")
        self._rates = {f"ended_{name}": read(job, readings.ended, int(code)) for code, name in game.endings.items()}
        self._rates |= {"no_winner": read(job, readings.nobody_won), "unfinished": read(job, readings.cut_short)}
        self._comebacks = read(job, _came_back), read(job, _had_leader)
        self._ratios = {}
        if game.has_column("real_choices"):
            choices, turns = finished(job, readings.column, "real_choices"), finished(job, readings.turns)
            self._ratios["real_choice", RATE] = Ratio(choices.top, turns.top)
        if game.has_column("eliminated_turn"):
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

    def measured(self, sample: Sample) -> list[FigureValue]:
        rows = []
        for (name, unit), value in self._figures(sample).items():
            if value:
                label = _LABELS.get(name, name.replace("ended_", "games that end: ").replace("_", " "))
                rows.append(FigureValue(self.job.rules.players, self.job.players[0].name, name, label, value, unit))
        return rows

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in where(self.measured(sample), unit=RATE)]

    def extremes(self, sample: Sample) -> dict[str, int]:
        """Return the numbers of the games that are worth watching."""
        codes = {label: int(sample.tally[key]) for key, label in _EXTREMES.items()}
        if self.job.rules.game.objective.is_cooperative:
            del codes[NO_WINNER]
        if sample.tally["max_long"] >> _GAME_BITS == _LONGEST - (sample.tally["max_short"] >> _GAME_BITS):
            del codes[_EXTREMES["max_short"]]
        return {label: code & (1 << _GAME_BITS) - 1 for label, code in codes.items() if code >= 0}


@dataclass(frozen=True)
class Extreme:
    """This game is worth watching."""

    players: int
    strategy: str
    number: int


@dataclass(frozen=True)
class Pace:
    rows: list[FigureValue]
    counts: list[int]
    focus: int
    """The page speaks of this player count first."""
    seconds_per_turn: float
    extremes: dict[str, Extreme] = field(default_factory=dict)
    replays: dict[str, Replay] = field(default_factory=dict)
    """These are the main strategy's extreme games at the focus, and under "" an ordinary one."""


def measure(request: Request, size: Size, play: Play) -> Pace:
    game, bots = request.game, request.bots
    seconds_per_turn = request.options.get("seconds_per_turn") or game.seconds_per_turn
    rule_sets = {rules.players: rules for rules in request.rule_sets(game.player_counts)}
    focus = game.default_players if game.default_players in rule_sets else min(rule_sets)
    experiments = [
        _Lengths(alike(rules, player, request.seed, following=True), bots.weight(player), seconds_per_turn)
        for count, rules in rule_sets.items()
        for player in bots.levels(rules, search=count in (focus, usual_players(game)[0]))
    ]
    results = play(experiments, size)
    rows = results.of(*experiments)
    # The main strategy at the focus comes last, so its extreme games take the place of any others.
    experiments.sort(key=lambda each: (each.job.players[0].name == bots.main.name, each.job.rules.players == focus))
    extremes = {
        label: Extreme(each.job.rules.players, each.job.players[0].name, number)
        for each in experiments
        for label, number in each.extremes(results[each]).items()
    }
    job, numbers = experiments[-1].job, {"": 0, **experiments[-1].extremes(results[experiments[-1]])}
    appraiser = appraiser_for(job.rules, job.players)
    replays = {label: replay(job, each, turns=_MOST_TURNS_TOLD, appraiser=appraiser) for label, each in numbers.items()}
    return Pace(rows, list(rule_sets), focus, seconds_per_turn, extremes, replays)
