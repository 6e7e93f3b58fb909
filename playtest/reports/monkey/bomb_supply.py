"""How many bombs belong in the box."""

import contextlib
from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import counted, number
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import LENGTH_TOLERANCE, games_topic
from playtest.reports.measure.grid import Point, charted_figures, measure_grid, range_finding
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.errors import InputError

_MOST_BOMBS = 8
_LENGTH = Wording("makes a game longer", "makes a game shorter", "hardly changes the length", "may change the length")


def _length_claim(lengths: Sequence[Row], main: str) -> Claim | None:
    own = rows_where(lengths, strategy=main)
    if len(own) < 2:
        return None
    fewest, most = own[0], own[-1]
    starts, ends = (by_level(rows_where(lengths, bombs=row["bombs"])) for row in (fewest, most))
    return Claim(
        f"Going from {fewest['setting']} to {most['bombs']}",
        _LENGTH,
        {level: apart(ends[level], starts[level]) for level in ends if level in starts},
        main,
        Band.around(LENGTH_TOLERANCE * fewest["estimate"]),
        f": from {number(fewest['estimate'])} rounds to {number(most['estimate'])}.",
        "rounds",
        "The change",
    )


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rules, main, points = request.rule_sets(usual_players(request.game))[0], request.bots.main.name, []
    for count in sorted({*range(_MOST_BOMBS + 1), rules["bombs"]}):
        with contextlib.suppress(InputError):  # too few tiles left to deal
            points.append(Point({"bombs": count, "setting": counted(count, "bombs")}, rules.nudged({"bombs": count})))
    levels = request.bots.levels(rules, search=False)
    rows, caveats = measure_grid(request, size, play, points, levels, [games_topic(None)])
    own = rows_where(rows, strategy=main)
    figures = [figure for figure in charted_figures(own) if figure != "seat_gap"]
    length = _length_claim(rows_where(rows, figure="length"), main)
    findings: list[Finding] = [length.finding()] if length else []
    findings += [range_finding(own, figure, request.tolerance) for figure in figures if figure != "length"]
    title = length.sentence.rstrip(".") if length else "The headline figures for each number of bombs"
    templates = ("$bombs", "$strategy", "$label", "bombs in a set")
    return [
        Section(
            "bomb-count",
            "How many bombs belong in the box?",
            findings + caveats,
            rows,
            Chart("curves", title, "", *templates, reference="fair share", only={"figure": figures}),
            method=f"Games of {rules.players} players. No bot was tuned or trained again for each number of bombs.",
        )
    ]
