"""A result's stored form: a manifest, and a Parquet file for each table. docs/results.md describes both."""

import base64
import dataclasses
from pathlib import Path
from typing import Any

from playtest.reports.findings.sections import Row, Section
from playtest.reports.output.result import Part, Result, columns_of
from playtest.simulator.errors import InputError
from playtest.simulator.files.atomic import replacing
from playtest.simulator.files.stored import structured
from playtest.simulator.files.upgrades import upgraded_manifest

_ABOUT = ("title", "command", "seed", "version")


def write_table(path: Path, rows: list[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with replacing(path) as draft:
        pq.write_table(pa.table({name: [row.get(name) for row in rows] for name in columns_of(rows)}), draft)


def _read_table(path: Path) -> list[Row]:
    import pyarrow.parquet as pq

    try:
        return list(pq.read_table(path.absolute()).to_pylist())
    except (OSError, ValueError):
        raise InputError(f"{path} is missing or damaged: copy the whole folder again.") from None


def _stored_section(part: Part, section: Section) -> dict[str, Any]:
    """Return a section as the manifest holds it, with its table and its attachments only named.

    An attachment is the designer's own file, and may have hidden tabs that a manifest must not hold.
    """
    fields = dataclasses.asdict(dataclasses.replace(section, rows=[], attachments={}))
    del fields["rows"]
    table = f"{part.stem(section)}.parquet" if section.rows else None
    return {**fields, "attached": list(section.attachments), "table": table}


def stored(result: Result) -> dict[str, Any]:
    """Return a result as the manifest holds it. Its tables and attachments are only named."""
    parts = [
        {"game": part.game, "title": part.title, **part.facts}
        | {"sections": [_stored_section(part, section) for section in part.sections]}
        for part in result.parts
    ]
    about = {name: getattr(result, name) for name in _ABOUT}
    return {"status": "complete" if result.complete else "partial", **about, "games": parts}


def _plain_name(name: str) -> str:
    if not isinstance(name, str) or Path(name).name != name or "\\" in name or name == "..":
        raise ValueError(f"'{name}' is not the name of a file in the folder")
    return name


def _section(folder: Path, fields: dict[str, Any]) -> Section:
    section = structured(fields, Section, f"The manifest in {folder}")
    for name in (section.name, *section.files, *section.attachments):
        _plain_name(name)
    beside = [folder / _plain_name(name) for name in fields["attached"]]
    attached = {file.name: base64.b64encode(file.read_bytes()).decode() for file in beside if file.is_file()}
    rows = _read_table(folder / _plain_name(fields["table"])) if fields["table"] else []
    return dataclasses.replace(section, rows=rows, attachments=section.attachments | attached)


def lacks_attachments(folder: Path, manifest: dict[str, Any]) -> bool:
    sections = (section for part in manifest.get("games", ()) for section in part.get("sections", ()))
    return any(not (folder / name).is_file() for section in sections for name in section.get("attached", ()))


def restored(folder: Path, manifest: dict[str, Any]) -> Result:
    try:
        parts = [
            Part(
                _plain_name(part["game"]),
                part["title"],
                {name: value for name, value in part.items() if name not in ("game", "title", "sections")},
                [_section(folder, fields) for fields in part["sections"]],
            )
            for part in upgraded_manifest(manifest)["games"]
        ]
        about = {name: manifest[name] for name in _ABOUT}
        return Result(**about, parts=parts, complete=manifest["status"] == "complete")
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The manifest in {folder} is damaged ({error!r}): copy the folder again.") from None
