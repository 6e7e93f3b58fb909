"""A command's whole result, and its stored form: docs/results.md describes the manifest."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtest.reports.findings.sections import Bar, Chart, Finding, Recommendation, Row, Score, Section
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import replacing
from playtest.simulator.files.sheets import csv_text

PDF, HTML = "report.pdf", "report.html"
DRAWING_COLUMNS = ("reference", "axis", "charted", "across", "down", "level", "against_level")
_ABOUT = ("title", "command", "seed", "version")


@dataclass
class Part:
    """What was found about one game. `facts` holds its rules, deck, strategies and game count."""

    game: str
    title: str
    facts: dict[str, Any]
    sections: list[Section] = field(default_factory=list)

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
        """The sections that have a chart to show, by stem."""
        sections = {part.stem(section): section for part in self.parts for section in part.sections}
        return {stem: each for stem, each in sections.items() if each.chart and each.chart.shown(each.rows)}

    @property
    def sentences(self) -> list[str]:
        """Every finding in full, and then the notes."""
        findings = [str(each) for section in self.sections for each in (*section.findings, *section.details)]
        return findings + [note for part in self.parts for note in part.facts["notes"]]

    @property
    def advice(self) -> list[str]:
        """The commands to try, and then what to do."""
        commands = [command for section in self.sections for command in section.commands]
        return commands + [section.advice for section in self.sections if section.advice]


def scorecard_name(game: str) -> str:
    return f"{game}-scorecard.png"


def columns_of(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def plain_rows(rows: list[Row]) -> list[Row]:
    """Every row with every column, less those that only serve the chart."""
    names = [name for name in columns_of(rows) if name not in DRAWING_COLUMNS]
    return [{name: row.get(name) for name in names} for row in rows]


def table_csv(rows: list[Row]) -> str:
    plain = plain_rows(rows)
    return csv_text([list(plain[0]), *(list(row.values()) for row in plain)])


def write_table(path: Path, rows: list[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with replacing(path) as draft:
        pq.write_table(pa.table({name: [row.get(name) for row in rows] for name in columns_of(rows)}), draft)


def _read_table(path: Path) -> list[Row]:
    import pyarrow.parquet as pq

    try:
        return list(pq.read_table(path).to_pylist())
    except (OSError, ValueError):
        raise InputError(f"{path} is missing or damaged: copy the whole folder again.") from None


def stored(result: Result) -> dict[str, Any]:
    """Everything but the tables, which are named."""
    data = {name: getattr(result, name) for name in _ABOUT}
    parts = []
    for part in result.parts:
        sections = []
        for section in part.sections:
            fields = dataclasses.asdict(dataclasses.replace(section, rows=[]))
            del fields["rows"]
            sections.append({**fields, "table": f"{part.stem(section)}.parquet" if section.rows else None})
        parts.append({"game": part.game, "title": part.title, **part.facts, "sections": sections})
    return {"status": "complete" if result.complete else "partial", **data, "games": parts}


def _plain_name(name: str) -> str:
    if not isinstance(name, str) or Path(name).name != name or "\\" in name or name == "..":
        raise ValueError(f"'{name}' is not the name of a file in the folder")
    return name


def _score(fields: dict[str, Any]) -> Score:
    return Score(**{**fields, "bars": [Bar(**bar) for bar in fields["bars"]]})


def _section(folder: Path, fields: dict[str, Any]) -> Section:
    return Section(
        _plain_name(fields["name"]),
        fields["question"],
        [Finding(**finding) for finding in fields["findings"]],
        _read_table(folder / _plain_name(fields["table"])) if fields["table"] else [],
        Chart(**fields["chart"]) if fields["chart"] else None,
        **{name: fields[name] for name in ("method", "advice", "headline", "data")},
        files={_plain_name(name): text for name, text in fields["files"].items()},
        attachments={_plain_name(name): text for name, text in fields.get("attachments", {}).items()},
        **{name: fields[name] for name in ("listing", "commands", "joins", "replays") if name in fields},
        details=[Finding(**finding) for finding in fields.get("details", ())],
        score=_score(fields["score"]) if fields.get("score") else None,
        recommendations=[Recommendation(**each) for each in fields.get("recommendations", ())],
    )


def restored(folder: Path, manifest: dict[str, Any]) -> Result:
    try:
        parts = [
            Part(
                _plain_name(part["game"]),
                part["title"],
                {name: value for name, value in part.items() if name not in ("game", "title", "sections")},
                [_section(folder, fields) for fields in part["sections"]],
            )
            for part in manifest["games"]
        ]
        about = {name: manifest[name] for name in _ABOUT}
        return Result(**about, parts=parts, complete=manifest["status"] == "complete")
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The manifest in {folder} is damaged ({error!r}): copy the folder again.") from None
