"""How long a match for chips runs, and how often the better player takes it."""

import itertools
from collections.abc import Sequence

import numpy as np

from playtest.reports.findings.claims import Band, Claim
from playtest.reports.findings.prose import cell, counted, with_range
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.fairness import Standing, standing_in, unknown_share
from playtest.reports.measure.figures import Figure, Topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import AMOUNT, SHARE, Quantity, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.reports.studies.skill import EDGE, STEP_UP, rungs
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.match import MATCH_KERNEL

_WHOLE_WIN = 840  # divisible by any number of players who may share it
_USUAL_POINTS = 3
_SEARCH_WEIGHT = 8


def _match_job(rules: Rules, one: Player, others: Player, seed: int) -> Job:
    return Job(rules, (one, *[others] * (rules.players - 1)), seed, fixed_seats=True, kernel=MATCH_KERNEL)


def _games_in_a_match(rules: Rules) -> float:
    return float(1 + rules["chips"] / _USUAL_POINTS / (rules.players - 1))


def _first_places_share(rows: np.ndarray, job: Job) -> np.ndarray:
    chips = rows["chips"][:, : job.rules.players]
    level = chips == chips.max(axis=1, keepdims=True)
    return np.asarray(level[:, 0] * rows["finished"] * (_WHOLE_WIN // level.sum(axis=1)))


def _games(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["games"] * rows["finished"])


def _most_starts(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["starts"].max(axis=1) * rows["finished"])


def _winning_margin(rows: np.ndarray, job: Job) -> np.ndarray:
    chips = np.sort(rows["chips"], axis=1)
    return np.asarray((chips[:, -1] - chips[:, -2]) * rows["finished"])


def _finished(experiment: Experiment, job: Job) -> Quantity:
    return experiment.read(job, readings.column, "finished")


def _taken(experiment: Experiment, job: Job) -> Ratio:
    """By the job's first player, of the matches that finished."""
    return Ratio(experiment.read(job, _first_places_share) * (1 / _WHOLE_WIN), _finished(experiment, job))


def _match_figures(experiment: Experiment, games: Job, bots: Bots) -> dict[str, Figure]:
    rules, player, lacking = games.rules, games.players[0], "no match finished"
    job = _match_job(rules, player, player, games.seed)
    length, margin, starts = (experiment.read(job, read) for read in (_games, _winning_margin, _most_starts))
    finished = _finished(experiment, job)
    figures = {
        "match_games": Figure("length of a match", Ratio(length, finished), "games", AMOUNT, lacking),
        "match_margin": Figure("winning margin in a match", Ratio(margin, finished), "chips", AMOUNT, lacking),
        "match_starts": Figure(
            "share of a match's games begun by its most frequent starter", Ratio(starts, length), lacking=lacking
        ),
    }
    if weaker := bots.weaker(player, rules):
        taken = _taken(experiment, _match_job(rules, player, weaker, games.seed))
        figures["match_skill"] = Figure(
            f"matches that {bots.title(player.name)} play takes from {bots.title(weaker.name)}", taken, lacking=lacking
        )
    return figures


MATCHES = Topic("matches", _match_figures, _games_in_a_match)


class _Matches(Experiment):
    def __init__(self, job: Job) -> None:
        games = _games_in_a_match(job.rules)
        super().__init__(_SEARCH_WEIGHT if job.players[0].searches else 1, effort=games, counts_as=games)
        self._job, self._taken = job, _taken(self, job)
        self._length = Ratio(self.read(job, _games), self._taken.bottom)

    def rows(self, sample: Sample) -> list[Row]:
        players, finished = self._job.rules.players, sample.average(self._taken.bottom)
        share = sample.estimate(self._taken, SHARE) or unknown_share(players)
        length = sample.estimate(self._length, AMOUNT)
        return [
            {
                "strategy": self._job.players[0].name,
                "against": self._job.players[1].name,
                **Standing(sample.mean(self._taken.top, SHARE), share, finished, players).row(),
                **(length.row("match_games") if length else {}),
                "unfinished": 1 - finished,
            }
        ]


def _result(row: Row) -> str:
    taken = standing_in(row).text("would be pure luck", "matches")
    length = f" A match runs {with_range(estimate_in(row, 'match_games'), 'games')}." if "match_games" in row else ""
    return f"Against {row['against_level']} play, {row['level']} play takes {taken}.{length}"


def _findings(rows: Sequence[Row], told: Row, tolerance: float) -> list[Finding]:
    gaps = {f"{row['level']} over {row['against_level']}": standing_in(row).gap for row in rows}
    quoted = list(gaps)[rows.index(told)]
    claim = Claim(
        "Over a match, more skill", STEP_UP, gaps, quoted, Band.around(tolerance), f". {_result(told)}", quantity=EDGE
    )
    return [claim.finding(), *(Finding(_result(row)) for row in rows if row is not told)]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules = request.rule_sets(usual_players(request.game))[0]
    steps = [(each, request.bots.main) for each in request.bots.beside]
    steps += itertools.pairwise(rungs(request.bots, rules))
    rows = play([_Matches(_match_job(rules, better, weaker, request.seed)) for weaker, better in steps], size).rows()
    if not (rows := request.bots.titled(rows)):
        return []
    told = next((row for row in rows if row["strategy"] == request.bots.main.name), rows[-1])
    (answer, *details), title = _findings(rows, told, request.tolerance), "How often the better player takes a match"
    lines = [[f"{row['level']} against {row['against_level']}", cell(row), cell(row, "match_games")] for row in rows]
    return [
        Section(
            "matches",
            "Does the better player take a match?",
            [answer],
            rows,
            Chart("rows", title, "matches won in 100", "$level against $against_level", reference="pure luck"),
            method=(
                f"{rules.players} players play until the bank of {counted(rules['chips'], 'chips')} is empty."
                " Most chips wins, and equal totals share the win."
            ),
            advice="For players who want skill to tell, suggest a match."
            * (standing_in(told).gap.low > request.tolerance),
            listing=[["", "matches won in 100", "games in a match"], *lines],
            details=details,
            joins="skill",
        )
    ]
