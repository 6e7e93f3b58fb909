"""The page on what a sweep found."""

from collections.abc import Sequence
from typing import Any

from playtest.reports.findings.prose import listed
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.grid import SEAT_GAP, GridValue
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import spread_of, verdict
from playtest.reports.statistics.rows import where
from playtest.reports.studies.headlines.judge import FigureRange
from playtest.reports.studies.headlines.words import charted_figures, grid_row, not_measured, range_finding
from playtest.reports.workbench.sweep.measure import Swept, gap_as_a_share
from playtest.reports.workbench.variations import Vary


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
    share = gap_as_a_share(gap)
    return f"{Scale(request.game.objective).amount(share)}: {verdict(share, request.tolerance)}"


def _fairest_title(gaps: Sequence[GridValue], fairest: GridValue) -> str:
    setting = fairest.point.setting
    spread = spread_of({row.point.setting: row.estimate for row in gaps if row.estimate.games or row is fairest})
    if len(gaps) == 1:
        return f"Only {setting} was played"
    if not spread.clear:
        return "No setting is shown to be fairer than another"
    tied = [each for each in spread.lowest if each != setting]
    return f"The seats are most even with {setting}" + (f", or with {listed(tied, 3)}" if tied else "")


def _most_even(request: Request, found: Swept, fairest: GridValue, again: GridValue) -> tuple[str, Finding]:
    """Return the title, and the first sentence."""
    if not again.estimate.games:
        title = "Too few games had a winner to judge the seats"
        return title, Finding(f"{title}.")
    title = _fairest_title(where(found.told, figure=SEAT_GAP), fairest)
    text = (
        f"{title}. On fresh deals of {fairest.players} {fairest.strategy} players with {fairest.point.setting}, the"
        f" largest gap from a fair share is {_gap_text(again, request)}."
    )
    for row in where(found.grid.rows, figure=SEAT_GAP, point=fairest.point):
        if row is not fairest:
            text += f" For {row.strategy} it is {_gap_text(row, request)}."
    return title, Finding(text)


def pages(
    request: Request, vary: Vary, found: Swept, ranges: Sequence[FigureRange], on_cards: Sequence[Finding]
) -> list[Section]:
    told, findings = found.told, [range_finding(each) for each in ranges]
    method, data, caveats = "Every point meets the same deals.", {}, [*not_measured(found.grid.lacking), *on_cards]
    if found.fairest:
        title, opening = _most_even(request, found, *found.fairest)
        data["confirmation"] = _row(found.fairest[1], request.tolerance)
        method += " The best of many points is partly lucky, so it is measured again."
    else:
        title, opening = f"How the {told[0].label} and the length change", findings.pop(0)
        method += f" The sentences are for {request.bots.title(told[0].strategy)} play."
    several_counts = len({row.players for row in found.grid.rows}) > len({row.players for row in told})
    if several_counts:
        method += f" The sentences are for {told[0].players} players."
    return [
        Section(
            "sweep",
            f"What happens as {listed(list(vary))} {'changes' if len(vary) == 1 else 'change'}?",
            [opening, *caveats, *findings],
            [_row(row, request.tolerance) for row in found.grid.rows],
            _chart(title, list(vary), told, several_counts),
            method=method,
            data=data,
        )
    ]
