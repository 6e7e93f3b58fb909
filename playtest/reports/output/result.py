"""A command's whole result, and its tables as text."""

from dataclasses import dataclass, field
from typing import Any

from playtest.reports.findings.sections import Row, Section
from playtest.simulator.files.sheets import csv_text

PDF, HTML = "report.pdf", "report.html"
DRAWING_COLUMNS = ("reference", "axis", "charted", "across", "down", "level", "against_level")


@dataclass
class Part:
    """A part holds what was found about one game. `facts` has its rules, deck, strategies and game count."""

    game: str
    title: str
    facts: dict[str, Any]
    sections: list[Section] = field(default_factory=list)

    @property
    def doubt(self) -> str:
        """This says why nothing is decided, if the main bot has failed its check. Every page then opens with it."""
        return str(self.facts["doubt"])

    def stem(self, section: Section) -> str:
        return f"{self.game}-{section.name}"


@dataclass
class Result:
    title: str
    command: str
    seed: int
    version: str
    parts: list[Part]
    complete: bool = False

    @property
    def sections(self) -> list[Section]:
        return [section for part in self.parts for section in part.sections]

    @property
    def has_summary(self) -> bool:
        return sum(section.headline for section in self.sections) > 1

    def has_page(self, section: Section) -> bool:
        return bool(section.findings) and not (section.joins and self.has_summary)

    @property
    def charted(self) -> dict[str, Section]:
        """Return the sections that have a chart to show, by stem."""
        sections = {part.stem(section): section for part in self.parts for section in part.sections}
        return {stem: each for stem, each in sections.items() if each.chart and each.chart.shown(each.rows)}

    @property
    def sentences(self) -> list[str]:
        """List any doubt about the bots, every finding in full, and then the notes."""
        findings = [str(each) for section in self.sections for each in (*section.findings, *section.details)]
        doubts = [part.doubt for part in self.parts if part.doubt]
        return doubts + findings + [note for part in self.parts for note in part.facts["notes"]]

    @property
    def advice(self) -> list[str]:
        """List the commands to try, and then each section's advice."""
        commands = [command for section in self.sections for command in section.commands]
        return commands + list(dict.fromkeys(section.advice for section in self.sections if section.advice))

    @property
    def bot_check(self) -> dict[str, Any]:
        """Return the check of each game's main bot, as one. With several games, each rival names its `game`."""
        checks = {part.game: part.facts["bot_check"] for part in self.parts}
        if len(checks) == 1:
            return dict(*checks.values())
        outcomes = [check["passed"] for check in checks.values() if check["passed"] is not None]
        rivals = [{**rival, "game": game} for game, check in checks.items() for rival in check["rivals"]]
        return {"passed": all(outcomes) if outcomes else None, "rivals": rivals}


def scorecard_name(game: str) -> str:
    return f"{game}-scorecard.png"


def columns_of(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def plain_rows(rows: list[Row]) -> list[Row]:
    """Return the rows with every column filled in, but without the columns that only serve the chart."""
    names = [name for name in columns_of(rows) if name not in DRAWING_COLUMNS]
    return [{name: row.get(name) for name in names} for row in rows]


def table_csv(rows: list[Row]) -> str:
    plain = plain_rows(rows)
    return csv_text([list(plain[0]), *(list(row.values()) for row in plain)])
