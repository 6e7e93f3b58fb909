"""Writing a result's files, and copying them out of their folder."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from playtest.reports.output.destination import refuse_to_replace
from playtest.reports.output.outward import for_others
from playtest.reports.output.painter import Painter
from playtest.reports.output.result import HTML, PDF, Result, scorecard_name, table_csv
from playtest.simulator.files.atomic import refuse_if_in_use, write_bytes


def write_files(result: Result, folder: Path, painter: Painter | None = None, *, keep: bool = False) -> list[Path]:
    """Write every file but the manifest and the Parquet tables, and list them with the PDF and the web page first.

    With `keep`, files that already exist are left alone.
    """
    from playtest.reports.output.rendering import render

    written = []

    def save(name: str, content: bytes) -> None:
        written.append(folder / name)
        if not (keep and written[-1].exists()):
            write_bytes(written[-1], content)

    for part in result.parts:
        for section in part.sections:
            for name, text in section.files.items():
                save(name, text.encode())
            for name, text in section.attachments.items():
                save(name, base64.b64decode(text))
            if section.rows:
                save(f"{part.stem(section)}.csv", table_csv(section.rows).encode())
    render(for_others(result), save, painter)
    return sorted(written, key=lambda path: (path.name != PDF, path.name != HTML))


def file_names(result: Result) -> list[str]:
    stems = [(part.stem(section), section) for part in result.parts for section in part.sections]
    tables = [
        f"{stem}.{kind}"
        for stem, section in stems
        if section.rows
        for kind in ("parquet", "csv", "png")[: 3 if section.chart else 2]
    ]
    own = [name for section in result.sections for name in (*section.files, *section.attachments)]
    scorecards = [scorecard_name(part.game) for part in result.parts if result.has_summary and part.sections]
    pages = [PDF, HTML] if stems else []
    return [*tables, *own, *scorecards, *pages]


def deck_beside(rules: Path) -> Path:
    return rules.with_name(f"{rules.stem}-deck.csv")


def copy_out(source: Path, files: Sequence[Path], out: Path, overwrite: bool) -> None:
    """Copy one of a result's files to `out`. A rules file takes its deck along."""
    copies = {out: source.read_bytes()}
    if source.suffix == ".toml" and (deck := deck_beside(source)) in files:
        rules = copies[out].replace(deck.name.encode(), deck_beside(out).name.encode())
        copies = {deck_beside(out): deck.read_bytes(), out: rules}
    write_copies(copies, overwrite)


def write_copies(copies: Mapping[Path, bytes], overwrite: bool) -> None:
    """Write each content to its path.

    A file that already has the right content is left alone, so a finished command can be repeated.
    """
    changed = {path: content for path, content in copies.items() if not path.is_file() or path.read_bytes() != content}
    for path in changed:
        refuse_to_replace(path, overwrite)
    refuse_if_in_use(changed)
    for path, content in changed.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content)
