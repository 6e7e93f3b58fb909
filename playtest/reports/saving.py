"""Carrying out a plan in a results folder, and writing its files."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from playtest.reports.output.folder import MANIFEST, PROGRESS, Folder, open_folder, read_manifest
from playtest.reports.output.result import Result, restored, stored, table_csv, write_table
from playtest.reports.output.terminal import progress_bar, warn
from playtest.reports.plans import Plan, carry_out
from playtest.simulator.atomic import replacing, write_bytes
from playtest.simulator.checkpoint import Checkpoint
from playtest.simulator.errors import InputError, StrategyError
from playtest.simulator.job import new_seed
from playtest.simulator.runner import Runner

_SINGLE_FILES = (".pdf", ".png", ".csv", ".parquet", ".toml")
_PDF = "report.pdf"


@dataclass(frozen=True)
class Session:
    """How and where to run. None of it changes a result, apart from the seed."""

    seed: int | None = None
    threads: int | None = None
    cluster: str | None = None
    out: Path | None = None
    overwrite: bool = False
    command: str = ""
    """Without the seed, or any flag that only says how and where."""


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError(
            f"{path} already exists: choose another --out{'' if path.is_dir() else ', or add --overwrite'}."
        )


@contextlib.contextmanager
def working_in(folder: Folder, session: Session) -> Iterator[tuple[int, Runner]]:
    """The seed and a runner that saves its progress. A folder in which nothing was achieved is not left behind."""
    seed = folder.earlier["seed"] if folder.earlier else new_seed() if session.seed is None else session.seed
    if folder.earlier:
        warn(f"Going on with the unfinished run in {folder.path}, with its seed {seed}.")
    try:
        with (
            contextlib.closing(Checkpoint(folder.path / PROGRESS)) as checkpoint,
            Runner(session.threads, session.cluster, checkpoint) as runner,
        ):
            yield seed, runner
    except KeyboardInterrupt:
        warn(f"Interrupted. The partial result is in {folder.path}: repeat the command to go on.")
        raise
    except (InputError, StrategyError):
        if not folder.earlier and not folder.owned:
            folder.abandon()
        raise


def _write_files(result: Result, folder: Path, *, keep: bool = False) -> list[Path]:
    """Every file but the manifest and the Parquet tables. With `keep`, those that exist are left alone."""
    from playtest.reports.output.pdf import render

    written = []

    def save(name: str, content: bytes) -> None:
        written.append(folder / name)
        if not (keep and written[-1].exists()):
            write_bytes(written[-1], content)

    for part in result.parts:
        for section in part.sections:
            for name, text in section.files.items():
                save(name, text.encode())
            if section.rows:
                save(f"{part.stem(section)}.csv", table_csv(section.rows).encode())
    render(result, save)
    return sorted(written, key=lambda path: path.name != _PDF)


def _names(result: Result) -> list[str]:
    stems = [(part.stem(section), section) for part in result.parts for section in part.sections]
    tables = [
        f"{stem}.{kind}"
        for stem, section in stems
        if section.rows
        for kind in ("parquet", "csv", "png")[: 3 if section.chart else 2]
    ]
    return [*tables, *(name for section in result.sections for name in section.files), *[_PDF] * bool(stems)]


def _play(plan: Plan, folder: Folder, session: Session, destination: Path) -> Result:
    saved: set[str] = set()
    with working_in(folder, session) as (seed, runner), progress_bar() as on_progress:
        for result in carry_out(plan, seed, runner, on_progress, f"{session.command} --seed {seed}", destination):
            folder.owned = list(dict.fromkeys([*folder.owned, *_names(result)]))
            for part in result.parts:
                for section in part.sections:
                    if section.rows and part.stem(section) not in saved:
                        write_table(folder.path / f"{part.stem(section)}.parquet", section.rows)
                        saved.add(part.stem(section))
            folder.save(stored(result))
    return result


def _copy_out(files: Sequence[Path], out: Path) -> None:
    """`--out` named one file, which is the first of its kind. A rules file takes its deck along."""
    source = next(file for file in files if file.suffix == out.suffix.lower())
    out.parent.mkdir(parents=True, exist_ok=True)
    deck = source.with_name(f"{source.stem}-deck.csv")
    content = source.read_bytes()
    if source.suffix == ".toml" and deck in files:
        write_bytes(out.with_name(f"{out.stem}-deck.csv"), deck.read_bytes())
        content = content.replace(deck.name.encode(), f"{out.stem}-deck.csv".encode())
    write_bytes(out, content)


def run_and_save(plan: Plan, session: Session, extra_files: Sequence[str] = ()) -> tuple[Result, list[Path]]:
    """`--out` may name a folder, or one file that is copied from a folder under playtest-out."""
    one_file = session.out if session.out and session.out.suffix.lower() in _SINGLE_FILES else None
    if one_file:
        if one_file.suffix.lower() == ".toml" and not extra_files:
            raise InputError("This command writes no .toml file: give --out a folder.")
        for path in (one_file, *[one_file.with_name(f"{one_file.stem}-deck.csv")] * (one_file.suffix == ".toml")):
            refuse_to_replace(path, session.overwrite)
    patterns = [
        _PDF,
        *extra_files,
        *(f"{request.rules.game.name}-*.{kind}" for request, _ in plan.games for kind in ("png", "csv", "parquet")),
    ]
    with open_folder(
        None if one_file else session.out, plan.name, plan.identity, session.seed, patterns, session.overwrite
    ) as folder:
        finished = folder.earlier if folder.earlier and folder.earlier.get("status") == "complete" else None
        result = (
            restored(folder.path, finished)
            if finished
            else _play(plan, folder, session, one_file.parent if one_file else folder.path)
        )
        files = _write_files(result, folder.path, keep=bool(finished))
        folder.save(stored(result))
        folder.remove_working_files()
    files += [*(folder.path / name for name in folder.owned if name.endswith(".parquet")), folder.path / MANIFEST]
    if one_file:
        _copy_out(files, one_file)
    return result, [*[one_file] * bool(one_file), *files]  # type: ignore[list-item]


def rebuild(source: Path, session: Session) -> tuple[Result, list[Path]]:
    """The PDF, charts and CSVs of a results folder, without playing. By default they go back into that folder."""
    manifest = read_manifest(source)
    result = restored(source, manifest)
    if not result.sections:
        problem = "is partial, and has no finished question yet" if not result.complete else "holds no study"
        raise InputError(f"The result in {source} {problem}. It comes from: {result.command}")
    out = session.out or source
    with tempfile.TemporaryDirectory() as temporary:
        try:
            files = _write_files(result, Path(temporary))
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise InputError(f"The results in {source} are damaged ({error!r}): copy the folder again.") from None
        targets = {files[0]: out} if out.suffix.lower() == ".pdf" else {file: out / file.name for file in files}
        home = out.resolve() == source.resolve()
        for target in [] if home else targets.values():
            refuse_to_replace(target, session.overwrite)
        for file, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists() or target.suffix in (".pdf", ".png") or session.overwrite:
                with replacing(target) as draft:
                    shutil.copyfile(file, draft)
    return result, list(targets.values())
