"""The small charts of the scorecard."""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL
from playtest.reports.findings.sections import RATE, Bar, Row, row_where, rows_where


def bars_by_players(rows: Sequence[Row], main: str, counts: Sequence[int]) -> list[Bar]:
    """Make a bar for each count from one figure's table. A reference of 0 is where the bars start anyway."""
    bars = []
    for row in (row for row in rows_where(rows, strategy=main) if row["players"] in counts):
        scale = 100 if row["unit"] == RATE else 1
        casual = None if main == CASUAL else row_where(rows, strategy=CASUAL, players=row["players"])
        beside, reference = scale * casual["estimate"] if casual else None, scale * (row.get("reference") or 0)
        bars.append(Bar(f"{row['players']} players", scale * row["estimate"], beside, reference or None))
    return bars
