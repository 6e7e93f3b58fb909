"""How many bombs belong in the box: enough to turn up, and few enough to be special."""

import contextlib
import dataclasses
from collections.abc import Sequence

import numpy as np

from playtest.reports.findings.prose import cell, counted, counts_text, listed
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section, row_where, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.figures import Figure, games_topic
from playtest.reports.measure.grid import Point, charted_figures, measure_grid, range_finding
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, estimate_in
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError

_MOST_BOMBS = 8
_HALF = 0.5
_PLAYED, _DEALT = "bomb_played", "bomb_dealt"
_SUITS, _TOO_FEW, _TOO_MANY, _LESS_FAIR, _UNCLEAR = "suits", "too few", "too many", "less fair", "near the limit"
_COLUMNS = {
    _PLAYED: "games in 100 with a bomb played",
    _DEALT: "hands in 100 dealt a bomb",
    "seat_0": "first player's wins in 100",
    "length": "rounds",
}


def _any_played(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["bombs_played"].any(axis=1))


def _hands_with_one(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["opening_bombs"] > 0).sum(axis=1))


def _figures(experiment: Experiment, job: Job, bots: Bots) -> dict[str, Figure]:
    dealt = dataclasses.replace(experiment.read(job, _hands_with_one) * (1 / job.rules.players), is_count=False)
    return {
        _PLAYED: Figure("games with a bomb played", experiment.read(job, _any_played)),
        _DEALT: Figure("opening hands with a bomb", dealt),
    }


def verdict_on(rows: Sequence[Row], today: Sequence[Row], tolerance: float) -> str:
    """Of one number of bombs, given also the rows for the number in the rules."""
    (played,), (dealt,), (gap,) = (rows_where(rows, figure=name) for name in (_PLAYED, _DEALT, "seat_gap"))
    if played["high"] < _HALF or dealt["low"] > _HALF:
        return _TOO_FEW if played["high"] < _HALF else _TOO_MANY
    if apart(estimate_in(gap), estimate_in(rows_where(today, figure="seat_gap")[0])).low > tolerance:
        return _LESS_FAIR
    return _SUITS if played["low"] >= _HALF >= dealt["high"] else _UNCLEAR


def _answer(verdicts: dict[int, str], players: int) -> str:
    suiting = [count for count, verdict in verdicts.items() if verdict == _SUITS]
    if not suiting:
        unclear = [count for count, verdict in verdicts.items() if verdict == _UNCLEAR]
        if unclear:
            return f"Not clear yet: perhaps {listed(unclear, joint='or')}."
        return "No number is both common enough to turn up and rare enough to be special."
    answer = counts_text(suiting, "or")
    answer = f"Any from {answer}" if " to " in answer else answer
    return f"{answer} in a set. Then most games of {players} see a bomb played, and most opening hands have none."


def _recommendation(own: Sequence[Row], verdicts: dict[int, str], today: int) -> list[Recommendation]:
    suiting = [count for count, verdict in verdicts.items() if verdict == _SUITS]
    if not suiting or verdicts[today] not in (_TOO_FEW, _TOO_MANY) or not today:
        return []
    nearest, figure = (
        min(suiting, key=lambda count: abs(count - today)),
        _PLAYED if verdicts[today] == _TOO_FEW else _DEALT,
    )
    before, after = (rows_where(own, figure=figure, bombs=count)[0] for count in (today, nearest))
    effect = f"Of 100, the {before['label']} go from {100 * before['estimate']:.0f} to {100 * after['estimate']:.0f}."
    return [Recommendation(f"A set has {counted(nearest, 'bombs')}.", effect)]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules, bots, points = request.rule_sets(usual_players(request.game))[0], request.bots, []
    for count in sorted({*range(_MOST_BOMBS + 1), rules["bombs"]}):
        with contextlib.suppress(InputError):  # too few tiles left to deal
            points.append(Point({"bombs": count, "setting": counted(count, "bombs")}, rules.nudged({"bombs": count})))
    topic = games_topic(None).extended(_figures)
    rows, caveats = measure_grid(request, size, play, points, bots.levels(rules, search=False), [topic])
    own, today = rows_where(rows, strategy=bots.main.name), rules["bombs"]
    by_count = {point.keys["bombs"]: rows_where(own, bombs=point.keys["bombs"]) for point in points}
    verdicts = {count: verdict_on(each, by_count[today], request.tolerance) for count, each in by_count.items()}
    lines = [
        [
            f"{count}" + " (today)" * (count == today),
            *(cell(row_where(each, figure=name)) for name in _COLUMNS),
            verdicts[count],
        ]
        for count, each in by_count.items()
    ]
    changes = _recommendation(own, verdicts, today)
    by_verdict = {_SUITS: f"Keep {today}.", _UNCLEAR: "Play more games before you change the number."}
    advice = by_verdict.get(verdicts[today], "Use the table to pick a number by your own taste.")
    shown: dict[str, list[object]] = {"figure": list(_COLUMNS), "strategy": [*bots.shown]}
    title, templates = "What the number of bombs changes", ("$bombs", "$level", "$label", "bombs in a set")
    return [
        Section(
            "bomb-count",
            "How many bombs belong in the box?",
            [Finding(_answer(verdicts, rules.players)), *caveats],
            bots.titled(rows),
            Chart("curves", title, "", *templates, reference="fair share", only=shown),
            method=(
                f"Games of {rules.players} players. A number suits if a bomb is surely played in over half of the games"
                " and dealt to under half of the hands, and the seats are not surely less fair than today. Those halves"
                " are a matter of taste: the table lets you draw your own lines."
            ),
            advice=changes[0].sentence if changes else advice,
            data={"bombs_in_a_set": [count for count, verdict in verdicts.items() if verdict == _SUITS]},
            listing=[["bombs", *_COLUMNS.values(), "verdict"], *lines],
            details=[
                range_finding(own, name, request.tolerance) for name in charted_figures(own) if name != "seat_gap"
            ],
            recommendations=changes,
        )
    ]
