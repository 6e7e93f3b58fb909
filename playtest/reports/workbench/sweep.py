"""The headline figures over a grid of options."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.prose import in_100, listed
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.fairness import fairest_first
from playtest.reports.measure.figures import Topic, basic_figures
from playtest.reports.measure.grid import Point, charted_figures, measure_grid, range_finding
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, spread_of
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.errors import InputError

SECONDS_A_POINT = 1.5
_MOST_POINTS_TIMED = 40
_CHECKS_SHARE = 0.05


def _points(request: Request, vary: Vary) -> list[Point]:
    if not 1 <= len(vary) <= 2:
        raise InputError("A sweep varies one or two options: add --vary KEY=1,2,3.")
    return [
        Point(
            {
                **values,
                "setting": listed([f"{key} = {value}" for key, value in values.items()]),
                **dict(zip(("across", "down"), values.values(), strict=False)),
            },
            changed,
        )
        for rules in request.rule_sets()[: 1 if "players" in vary else None]
        for values, changed in grid(rules, vary)
    ]


def _chart(title: str, keys: Sequence[str], told: Sequence[Row], several_counts: bool) -> Chart:
    if len(keys) == 1:
        series, only = "$players players, $strategy" if several_counts else "$strategy", charted_figures(told)
        return Chart("curves", title, "", "$across", series, "$label", keys[0], reference="fair", only={"figure": only})
    shown = {
        "figure": ["seat_gap", "seat_0", "table_wins", "length"],
        "strategy": [told[0]["strategy"]],
        "players": sorted({row["players"] for row in told}),
    }
    return Chart("grid", title, "", "$across", "$down", "$label", keys[0], keys[1], only=shown)


def _fairest(gaps: Sequence[Row], fairest: Row, again: Row, beside: Sequence[Row]) -> tuple[str, Finding]:
    """The title, and the first sentence."""
    if not again["games"]:
        return "Too few games had a winner to judge the seats", Finding(
            "Too few games had a winner to judge the seats."
        )
    spread = spread_of({row["setting"]: estimate_in(row) for row in gaps if row["games"] or row is fairest})
    if len(gaps) == 1:
        title = f"Only {fairest['setting']} was played"
    elif spread.clear:
        tied = [setting for setting in spread.lowest if setting != fairest["setting"]]
        title = f"The seats are most even with {fairest['setting']}"
        title += f", or with {listed(tied, 3)}" if tied else ""
    else:
        title = "No setting is shown to be fairer than another"
    return title, Finding(
        f"{title}. On fresh deals of {fairest['players']} {fairest['strategy']} players with {fairest['setting']}, the"
        f" largest gap from a fair share is {in_100(estimate_in(again), 'wins')}: {again['verdict']}."
        + "".join(
            f" For {row['strategy']} it is {in_100(estimate_in(row), 'wins')}: {row['verdict']}." for row in beside
        )
    )


def _most_even(
    request: Request, check: Size, play: Play, points: Sequence[Point], rows: Sequence[Row], told: Sequence[Row]
) -> tuple[str, Finding, Row]:
    """The title, the first sentence, and the fairest point's gap on fresh deals."""
    gaps = rows_where(told, figure="seat_gap")
    fairest = min(gaps, key=lambda row: fairest_first(estimate_in(row)))
    point = next(each for each in points if each.keys["setting"] == fairest["setting"])
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "sweep"))
    again = measure_grid(fresh, check, play, [point], request.bots.chosen[:1], [Topic("games", basic_figures)])[0][0]
    same = rows_where(rows, **{key: fairest[key] for key in ("figure", "players", "setting")})
    return *_fairest(gaps, fairest, again, [row for row in same if row is not fairest]), again


def sweep(request: Request, size: Size, play: Play, vary: Vary) -> list[Section]:
    points, levels, topics = _points(request, vary), request.bots.chosen, topics_of(request.game)
    timed = min(len(points) * (len(levels) + len(topics) - 1), _MOST_POINTS_TIMED)
    levels += request.bots.beside
    rows, caveats = measure_grid(request, size.part(1 - 2 * _CHECKS_SHARE).scaled(timed), play, points, levels, topics)
    counts = {point.rules.players for point in (points if "players" in vary else points[:1])}
    told = [row for row in rows_where(rows, strategy=levels[0].name) if row["players"] in counts]
    check, measured = size.part(_CHECKS_SHARE).scaled(1 / _CHECKS_SHARE), [row for row in told if row["games"]]
    findings = [range_finding(measured, figure, request.tolerance) for figure in charted_figures(measured)]
    method, data = "Every point meets the same deals.", {}
    if not (request.game.objective.is_cooperative or request.game.objective.unit):
        title, opening, data["confirmation"] = _most_even(request, check, play, points, rows, told)
        method += " The best of many points is partly lucky, so it is measured again."
    else:
        title, opening = f"How the {told[0]['label']} and the length change", findings.pop(0)
        method += f" The sentences are for {request.bots.title(levels[0].name)} play."
    if (cards_in_use := studies_of(request.game).cards_in_use) and len({each.rules.deck for each in points}) > 1:
        caveats += cards_in_use(request, check, play, [each.rules for each in points if each.rules.players in counts])
    several_counts = len({point.rules.players for point in points}) > len(counts)
    return [
        Section(
            "sweep",
            f"What happens as {listed(list(vary))} {'changes' if len(vary) == 1 else 'change'}?",
            [opening, *caveats, *findings],
            rows,
            _chart(title, list(vary), told, several_counts),
            method=method + f" The sentences are for {told[0]['players']} players." * several_counts,
            data=data,
        )
    ]
