"""The headline figures over a grid of options."""

from collections.abc import Sequence
from typing import Any

from playtest.reports.decks.comparison import cards_in_use
from playtest.reports.findings.prose import listed
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import Topic, basic_figures
from playtest.reports.measure.grid import SEAT_GAP, GridValue, Point, measure_grid
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import spread_of, verdict
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.standings import fairest_first
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.reports.studies.headlines.judge import range_of
from playtest.reports.studies.headlines.words import charted_figures, grid_row, not_measured, range_finding
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.errors import InputError

SECONDS_A_POINT = 1.5
_MOST_POINTS_TIMED = 40
_CHECKS_SHARE = 0.05


def _points(request: Request, vary: Vary) -> list[Point]:
    if not 1 <= len(vary) <= 2:
        raise InputError("A sweep varies one or two options: add --vary KEY=1,2,3.")
    return [
        Point(values, listed([f"{key} = {value}" for key, value in values.items()]), changed)
        for rules in request.rule_sets()[: 1 if "players" in vary else None]
        for values, changed in grid(rules, vary)
    ]


def _chart(title: str, keys: Sequence[str], told: Sequence[GridValue], several_counts: bool) -> Chart:
    if len(keys) == 1:
        series, only = "$players players, $strategy" if several_counts else "$strategy", charted_figures(told)
        return Chart("curves", title, "", "$across", series, "$label", keys[0], reference="fair", only={"figure": only})
    shown: dict[str, list[Any]] = {
        "figure": ["seat_gap", "seat_0", "table_wins", "length"],
        "strategy": [told[0].strategy],
        "players": sorted({row.players for row in told}),
    }
    return Chart("grid", title, "", "$across", "$down", "$label", keys[0], keys[1], only=shown)


def _row(value: GridValue, tolerance: float) -> Row:
    axes = dict(zip(("across", "down"), value.point.values.values(), strict=False))
    return {**grid_row(value, tolerance), **axes}


def _gap_text(gap: GridValue, request: Request) -> str:
    return f"{Scale(request.game.objective).amount(_share(gap))}: {verdict(_share(gap), request.tolerance)}"


def _share(gap: GridValue) -> Estimate:
    assert gap.seating
    return gap.seating.largest_gap


def _fairest_title(gaps: Sequence[GridValue], fairest: GridValue) -> str:
    setting = fairest.point.setting
    spread = spread_of({row.point.setting: row.estimate for row in gaps if row.estimate.games or row is fairest})
    if len(gaps) == 1:
        return f"Only {setting} was played"
    if not spread.clear:
        return "No setting is shown to be fairer than another"
    tied = [each for each in spread.lowest if each != setting]
    return f"The seats are most even with {setting}" + (f", or with {listed(tied, 3)}" if tied else "")


def _most_even(
    request: Request, check: Size, play: Play, rows: Sequence[GridValue], told: Sequence[GridValue]
) -> tuple[str, Finding, GridValue]:
    """Return the title, the first sentence, and the fairest point's gap on fresh deals."""
    gaps = where(told, figure=SEAT_GAP)
    fairest = min(gaps, key=lambda row: fairest_first(_share(row)))
    fresh, topics = request.on_fresh_deals("sweep"), [Topic("games", basic_figures)]
    again = measure_grid(fresh, check, play, [fairest.point], request.bots.chosen[:1], topics).rows[0]
    if not again.estimate.games:
        title = "Too few games had a winner to judge the seats"
        return title, Finding(f"{title}."), again
    title = _fairest_title(gaps, fairest)
    text = (
        f"{title}. On fresh deals of {fairest.players} {fairest.strategy} players with {fairest.point.setting}, the"
        f" largest gap from a fair share is {_gap_text(again, request)}."
    )
    for row in where(rows, figure=SEAT_GAP, point=fairest.point):
        if row is not fairest:
            text += f" For {row.strategy} it is {_gap_text(row, request)}."
    return title, Finding(text), again


def sweep(request: Request, size: Size, play: Play, vary: Vary) -> list[Section]:
    points, levels, topics = _points(request, vary), request.bots.chosen, topics_of(request.game)
    timed = min(len(points) * (len(levels) + len(topics) - 1), _MOST_POINTS_TIMED)
    levels += request.bots.beside
    found = measure_grid(request, size.part(1 - 2 * _CHECKS_SHARE).scaled(timed), play, points, levels, topics)
    counts = {point.rules.players for point in (points if "players" in vary else points[:1])}
    told = [row for row in where(found.rows, strategy=levels[0].name) if row.players in counts]
    check, measured = size.part(_CHECKS_SHARE).scaled(1 / _CHECKS_SHARE), [row for row in told if row.estimate.games]
    findings = [range_finding(range_of(measured, figure, request.tolerance)) for figure in charted_figures(measured)]
    method, data, caveats = "Every point meets the same deals.", {}, not_measured(found.lacking)
    if request.game.objective.is_cooperative:
        title, opening = f"How the {told[0].label} and the length change", findings.pop(0)
        method += f" The sentences are for {request.bots.title(levels[0].name)} play."
    else:
        title, opening, again = _most_even(request, check, play, found.rows, told)
        data["confirmation"] = _row(again, request.tolerance)
        method += " The best of many points is partly lucky, so it is measured again."
    if studies_of(request.game).market and len({each.rules.deck for each in points}) > 1:
        caveats += cards_in_use(request, check, play, [each.rules for each in points if each.rules.players in counts])
    several_counts = len({point.rules.players for point in points}) > len(counts)
    if several_counts:
        method += f" The sentences are for {told[0].players} players."
    return [
        Section(
            "sweep",
            f"What happens as {listed(list(vary))} {'changes' if len(vary) == 1 else 'change'}?",
            [opening, *caveats, *findings],
            [_row(row, request.tolerance) for row in found.rows],
            _chart(title, list(vary), told, several_counts),
            method=method,
            data=data,
        )
    ]
