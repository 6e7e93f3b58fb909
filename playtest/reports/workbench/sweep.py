"""The headline figures over a grid of options."""

from playtest.reports.findings import Chart, Finding, Section
from playtest.reports.grids import Vary, charted_figures, grid, measure_grid, range_finding
from playtest.reports.lab import Lab
from playtest.reports.prose import in_100, listed
from playtest.reports.stats import estimate_in
from playtest.simulator.errors import InputError
from playtest.simulator.job import fresh_seed

_SECONDS_A_POINT = 1.5
_MOST_SECONDS = 60


def sweep(lab: Lab, vary: Vary) -> list[Section]:
    if not 1 <= len(vary) <= 2:
        raise InputError("A sweep varies one or two options: add --vary KEY=1,2,3.")
    tables = lab.tables()[: 1 if "players" in vary else None]
    points = [
        (
            {
                **point,
                "setting": listed([f"{key} = {value}" for key, value in point.items()]),
                **dict(zip(("across", "down"), point.values(), strict=False)),
            },
            changed,
        )
        for rules in tables
        for point, changed in grid(rules, vary)
    ]
    levels = list(lab.request.strategies) or [lab.main]
    with lab.portion(0, 0.9):
        rows = measure_grid(lab, points, levels, min(_SECONDS_A_POINT * len(points) * len(levels), _MOST_SECONDS))
    first = [
        row
        for row in rows
        if row["strategy"] == lab.main.name and ("players" in vary or row["players"] == tables[0].players)
    ]
    fairest = min((row for row in first if row["figure"] == "seat_gap"), key=lambda row: row["estimate"])
    with lab.portion(0.9, 1):
        point = next(each for each in points if each[0]["setting"] == fairest["setting"])
        again = measure_grid(lab, [point], [lab.main], _SECONDS_A_POINT, fresh_seed(lab.seed, "sweep"))[0]
    gaps = [row for row in first if row["figure"] == "seat_gap"]
    tied = sum(row["low"] <= fairest["high"] for row in gaps) - 1
    best = f"The seats look most even with {fairest['setting']}" + (f" (tied with {tied} more)" if tied else "")
    title = "No setting is clearly fairer than another" if 0 < tied == len(gaps) - 1 else best
    text = (
        f"{best}, for {fairest['players']} {lab.main.name} players. Measured again on fresh deals,"
        " the largest gap from a"
        f" fair share is {in_100(estimate_in(again), 'wins')}: {again['verdict']}."
    )
    figures, keys = charted_figures(first), list(vary)
    if len(keys) == 1:
        series = "$strategy" if len(tables) == 1 else "$players players, $strategy"
        chart = Chart(
            "curves", title, "", "$across", series, "$label", keys[0], reference="fair", only={"figure": figures}
        )
    else:
        only = {
            "figure": ["seat_gap", "seat_0", "length"],
            "strategy": [lab.main.name],
            "players": sorted({row["players"] for row in first}),
        }
        chart = Chart("grid", title, "", "$across", "$down", "$label", keys[0], keys[1], only=only)
    return [
        Section(
            "sweep",
            f"What happens as {listed(keys)} {'changes' if len(keys) == 1 else 'change'}?",
            [Finding(text), *(range_finding(first, figure) for figure in figures)],
            rows,
            chart,
            method=(
                "Every point meets the same deals. The best of many points is partly lucky, so it is measured again."
            ),
            data={"confirmation": again},
        )
    ]
