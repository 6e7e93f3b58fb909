"""Tables of figures, as they are printed."""

from collections.abc import Sequence
from string import Template

from playtest.reports.findings.prose import cell
from playtest.reports.findings.sections import Row


def listing_by_players(rows: Sequence[Row], label: str, heading: str) -> list[list[str]]:
    """Return a table with a line for each label and a column for each player count.

    `label` is a template, as in a chart.
    """
    cells = {
        (Template(label).safe_substitute(row), row["players"]): cell(row, signed=row.get("reference") == 0)
        for row in rows
    }
    labels, counts = dict.fromkeys(each for each, _ in cells), sorted({count for _, count in cells})
    lines = [[each, *(cells.get((each, count), "") for count in counts)] for each in labels]
    return [[heading, *(f"{count} players" for count in counts)], *lines]
