"""Carrying out a plan in a results folder, and writing its files."""

import base64
import contextlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from playtest.reports.commands.forecast import code_for
from playtest.reports.commands.plans import Plan, carry_out
from playtest.reports.findings.shell import command_line
from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.reports.output.folder import DEFAULT_PARENT, MANIFEST, PROGRESS, Folder, open_folder, read_manifest
from playtest.reports.output.manifest import lacks_attachments, restored, stored, write_table
from playtest.reports.output.outward import for_others
from playtest.reports.output.painter import Painter
from playtest.reports.output.receipts import find_receipt, keep_receipt
from playtest.reports.output.result import HTML, PDF, Result, scorecard_name, table_csv
from playtest.reports.output.terminal import progress_bar, warn
from playtest.simulator.batch.checkpoint import Checkpoint
from playtest.simulator.batch.runner import Runner
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import digest, new_seed
from playtest.simulator.errors import InputError, PlaytestError, StrategyError
from playtest.simulator.files.atomic import refuse_if_in_use, write_bytes
from playtest.simulator.jit.ahead import compiling_ahead
from playtest.simulator.model.provenance import code_version

_SINGLE_FILES = (".pdf", ".html", ".png", ".csv", ".parquet")


@dataclass(frozen=True)
class Invocation:
    """How and where to run. None of it changes a result, apart from the seed."""

    seed: int | None = None
    threads: int | None = None
    cluster: str | None = None
    out: Path | None = None
    overwrite: bool = False
    command: str = ""
    """Without the seed, or any flag that only says how and where."""
    on_answers: Callable[[Result, contextlib.AbstractContextManager[None]], None] = lambda *_: None
    """Gets a report's result so far each time that it has grown, and a block within which it may print."""


@contextlib.contextmanager
def working_in(folder: Folder, invocation: Invocation) -> Iterator[tuple[int, Runner]]:
    """The seed and a runner that saves its progress. A folder in which nothing was achieved is not left behind."""
    seed = folder.earlier["seed"] if folder.earlier else new_seed() if invocation.seed is None else invocation.seed
    if folder.earlier:
        warn(f"Going on with the unfinished run in {folder.path}, with its seed {seed}.")
    try:
        with (
            contextlib.closing(Checkpoint(folder.path / PROGRESS)) as checkpoint,
            Runner(invocation.threads, invocation.cluster, checkpoint) as runner,
        ):
            yield seed, runner
    except KeyboardInterrupt:
        kept = f" The partial result is in {folder.path}: repeat the command to go on."
        if PDF in folder.owned:
            kept += f" To get the pages that are ready: {command_line('report', '--from', folder.path)}"
        warn(f"Interrupted.{kept if (folder.path / MANIFEST).exists() else ''}")
        raise
    except (InputError, StrategyError):
        if not folder.earlier and not folder.owned:
            folder.abandon()
        raise
    finally:
        if not (folder.path / MANIFEST).exists():
            folder.abandon()


def keep_networks(folder: Folder, runner: Runner) -> None:
    """Any network but a shipped one goes into the folder, so that its games can be played again."""
    for name, content in runner.files.items():
        if name not in folder.owned:
            write_bytes(folder.path / name, content)
            folder.owned.append(name)


def _write_files(result: Result, folder: Path, painter: Painter | None = None, *, keep: bool = False) -> list[Path]:
    """Every file but the manifest and the Parquet tables. With `keep`, those that exist are left alone."""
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


def _names(result: Result) -> list[str]:
    stems = [(part.stem(section), section) for part in result.parts for section in part.sections]
    tables = [
        f"{stem}.{kind}"
        for stem, section in stems
        if section.rows
        for kind in ("parquet", "csv", "png")[: 3 if section.chart else 2]
    ]
    own = [name for section in result.sections for name in (*section.files, *section.attachments)]
    scorecards = [scorecard_name(part.game) for part in result.parts if result.has_summary and part.sections]
    return [*tables, *own, *scorecards, *[PDF, HTML] * bool(stems)]


def _play(plan: Plan, folder: Folder, invocation: Invocation, painter: Painter) -> Result:
    has_helpers = plan.is_a_report and (invocation.threads or available_cores()) > 1 and not invocation.cluster
    saved: set[str] = set()
    with (
        working_in(folder, invocation) as (seed, runner),
        progress_bar() as on_progress,
        compiling_ahead(code_for([each.request for each in plan.games]) if has_helpers else []),
    ):
        for result in carry_out(plan, seed, runner, on_progress, f"{invocation.command} --seed {seed}"):
            folder.owned = list(dict.fromkeys([*folder.owned, *_names(result)]))
            keep_networks(folder, runner)
            for part in result.parts:
                for section in part.sections:
                    if section.rows and part.stem(section) not in saved:
                        write_table(folder.path / f"{part.stem(section)}.parquet", section.rows)
                        saved.add(part.stem(section))
            folder.save(stored(result))
            if has_helpers:
                painter.begin(for_others(result))
            if plan.is_a_report:
                invocation.on_answers(result, on_progress.hidden())
    return result


def _deck_beside(rules: Path) -> Path:
    return rules.with_name(f"{rules.stem}-deck.csv")


def _copy_out(source: Path, files: Sequence[Path], out: Path, overwrite: bool) -> None:
    """A rules file takes its deck along."""
    copies = {out: source.read_bytes()}
    if source.suffix == ".toml" and (deck := _deck_beside(source)) in files:
        rules = copies[out].replace(deck.name.encode(), _deck_beside(out).name.encode())
        copies = {_deck_beside(out): deck.read_bytes(), out: rules}
    _write_copies(copies, overwrite)


def _write_copies(copies: Mapping[Path, bytes], overwrite: bool) -> None:
    """A file that already has the right content is left alone, so a finished command can be repeated."""
    changed = {path: content for path, content in copies.items() if not path.is_file() or path.read_bytes() != content}
    for path in changed:
        refuse_to_replace(path, overwrite)
    refuse_if_in_use(changed)
    for path, content in changed.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content)


def _folder_behind(file: Path, plan: Plan, invocation: Invocation) -> Path | None:
    """The folder from which this same run copied the file. Any other file that is in the way is refused."""
    is_played_again = invocation.overwrite or plan.may_read_files
    receipt = None if is_played_again else find_receipt(file, plan.identity, invocation.seed)
    if receipt and Path(receipt["folder"], MANIFEST).exists():
        folder = Folder(Path(receipt["folder"]), plan.identity)
        if folder.same_run(read_manifest(folder.path), receipt["seed"]):
            return folder.path
    for path in (file, *[_deck_beside(file)] * (file.suffix.lower() == ".toml")):
        refuse_to_replace(path, invocation.overwrite)
    return None


def folder_of_files(out: Path | None) -> Path:
    """Where a command's files will be, or a folder just as deep if its name is not yet known."""
    one_file = named_file(out, (*_SINGLE_FILES, ".toml"))
    return one_file.parent if one_file else out or DEFAULT_PARENT / "results"


def _finished_result(folder: Folder) -> Result | None:
    """Unless it has lost a file that only playing again can bring back."""
    manifest = folder.earlier or {}
    if manifest.get("status") != "complete" or lacks_attachments(folder.path, manifest):
        return None
    return restored(folder.path, manifest)


def run_and_save(plan: Plan, invocation: Invocation, extra_files: Sequence[str] = ()) -> tuple[Result, list[Path]]:
    """`--out` may name a folder, or one file: the first of its kind, copied from a folder under playtest-out."""
    one_file = named_file(invocation.out, list(dict.fromkeys((*_SINGLE_FILES, *(Path(n).suffix for n in extra_files)))))
    out = _folder_behind(one_file, plan, invocation) if one_file else invocation.out
    patterns = [
        PDF,
        HTML,
        *extra_files,
        *(f"{each.request.game.name}-*.{kind}" for each in plan.games for kind in ("png", "csv", "parquet")),
    ]
    seed, overwrite = invocation.seed, invocation.overwrite
    with open_folder(out, plan.name, plan.identity, seed, patterns, overwrite, plan.may_read_files) as folder:
        finished = _finished_result(folder)
        with Painter() as painter:
            result = finished or _play(plan, folder, invocation, painter)
            files = _write_files(result, folder.path, painter, keep=bool(finished))
        files += [*(folder.path / name for name in folder.owned if name.endswith(".parquet")), folder.path / MANIFEST]
        source = next((file for file in files if one_file and file.suffix == one_file.suffix.lower()), None)
        if one_file and source:  # while the run is unfinished, so that repeating it after a failure finds its games
            _copy_out(source, files, one_file, invocation.overwrite)
            keep_receipt(one_file, plan.identity, {"seed": result.seed, "folder": str(folder.path.absolute())})
        folder.save(stored(result))
        folder.remove_working_files()
    if one_file and not source:
        raise PlaytestError(f"This result has no {one_file.suffix} file to write as {one_file}: see {files[0]}.")
    return result, [one_file, *files] if one_file else files


def rebuild(source: Path, invocation: Invocation) -> tuple[Result, list[Path]]:
    """The pages, charts and CSVs of a results folder, without playing. By default they go back into that folder."""
    one_file = named_file(invocation.out, (".pdf", ".html"))
    manifest = read_manifest(source)
    result = restored(source, manifest)
    if not result.sections:
        problem = "is partial, and has no finished question yet" if not result.complete else "holds no study"
        raise InputError(f"The result in {source} {problem}. It comes from: {result.command}")
    out = invocation.out or source
    with tempfile.TemporaryDirectory() as temporary:
        try:
            files = _write_files(result, Path(temporary))
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise InputError(f"The results in {source} are damaged ({error!r}): copy the folder again.") from None
        copies = {
            one_file or out / file.name: file.read_bytes()
            for file in files
            if not one_file or file.suffix == one_file.suffix.lower()
        }
    home, pdf, run = out.resolve() == source.resolve(), one_file or out / PDF, digest([manifest, code_version()])
    if home:
        drawn = [name for name in manifest.get("files", ()) if Path(str(name)).suffix in (".pdf", ".html", ".png")]
        kept = [path for path in copies if path.is_symlink() or (path.exists() and path.name not in drawn)]
    else:  # a PDF holds the time of its making, so only a receipt shows that it is this one
        kept = [pdf] if find_receipt(pdf, run, None) else []
    wanted = {path: content for path, content in copies.items() if invocation.overwrite or path not in kept}
    _write_copies(wanted, invocation.overwrite or home)
    if not home:
        keep_receipt(pdf, run, {"seed": result.seed})
    return result, list(copies)
