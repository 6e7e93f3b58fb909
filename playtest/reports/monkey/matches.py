"""How long a match for chips runs, and how often the better player takes it."""

import itertools

import numpy as np

from playtest.reports import readings
from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Section, effect_across_levels
from playtest.reports.lab import SEARCH_SPEED, Lab
from playtest.reports.prose import in_100, with_range
from playtest.reports.stats import estimate_in
from playtest.reports.studies.skill import rungs
from playtest.simulator.job import Job
from playtest.simulator.monkey.match import MATCH_KERNEL

_WHOLE_WIN = 840  # divisible by any number of players who may share it
_USUAL_POINTS = 3


def _match_share(rows: np.ndarray, job: Job) -> np.ndarray:
    chips = rows["chips"][:, : job.rules.players]
    level = chips == chips.max(axis=1, keepdims=True)
    return np.asarray(level[:, 0] * rows["finished"] * (_WHOLE_WIN // level.sum(axis=1)))


def study(lab: Lab, seconds: float) -> list[Section]:
    rules = lab.tables(usual_players(lab.game))[0]
    plans = []
    for weaker, better in itertools.pairwise(rungs(lab, rules)):
        job = Job(rules, (better, *[weaker] * (rules.players - 1)), lab.seed, fixed_seats=True, kernel=MATCH_KERNEL)
        experiment = Experiment(
            8 if better.speed < SEARCH_SPEED else 1, effort=1 + rules["chips"] / _USUAL_POINTS / (rules.players - 1)
        )
        share = experiment.watch(experiment.read(job, _match_share) * (1 / _WHOLE_WIN))
        length, finished = (experiment.read(job, readings.column, name) for name in ("games", "finished"))
        plans.append((job, experiment, share, length, finished))
    if not plans:
        return []
    games = lab.request.games
    with lab.asking(games=games and max(1, round(games * _USUAL_POINTS / rules["chips"]))):
        lab.play([plan[1] for plan in plans], seconds)
    rows = [
        {
            "players": rules.players,
            "strategy": job.players[0].name,
            "against": job.players[1].name,
            **experiment.mean(share).within(0, 1).row(),
            **experiment.mean(length).row("match_games"),
            "unfinished": 1 - experiment.mean(finished).value,
            "reference": 1 / rules.players,
            "unit": RATE,
        }
        for job, experiment, share, length, finished in plans
    ]
    told = next((row for row in rows if row["strategy"] == lab.main.name), rows[-1])
    title = (
        f"A match runs about {told['match_games']:.0f} games,"
        f" and {told['strategy']} takes {100 * told['estimate']:.0f} in 100 from {told['against']}"
    )
    edges = {row["strategy"]: estimate_in(row) + -1 / rules.players for row in rows}
    findings = [effect_across_levels(f"{title}.", edges, lab.tolerance)]
    for row in rows:
        unfinished = f" {100 * row['unfinished']:.1f} in 100 never finish." if row["unfinished"] else ""
        games_text = with_range(estimate_in(row, "match_games"), "games")
        findings.append(
            Finding(
                f"{row['strategy']} against {row['against']}: takes {in_100(estimate_in(row), 'matches')},"
                f" in {games_text}.{unfinished}"
            )
        )
    return [
        Section(
            "matches",
            "Does the better player take a match?",
            findings,
            rows,
            Chart("rows", title, "matches won in 100", "$strategy against $against", reference="pure luck"),
            method=(
                f"{rules.players} players play until the bank of {rules['chips']} chips is empty. Most chips wins,"
                " and equal totals share the win."
            ),
        )
    ]
