"""Carrying out a plan in a results folder."""

from collections.abc import Sequence
from pathlib import Path

from playtest.reports.commands.forecast import code_for
from playtest.reports.commands.invocation import Invocation, keep_networks, working_in
from playtest.reports.commands.plans import Plan, carry_out
from playtest.reports.commands.result_files import copy_out, deck_beside, file_names, write_files
from playtest.reports.findings.sections import Row
from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.reports.output.folder import DEFAULT_PARENT, MANIFEST, Folder, open_folder, read_manifest
from playtest.reports.output.manifest import lacks_attachments, restored, stored, write_table
from playtest.reports.output.outward import for_others
from playtest.reports.output.painter import Painter
from playtest.reports.output.receipts import find_receipt, keep_receipt
from playtest.reports.output.result import HTML, PDF, Result
from playtest.reports.output.terminal import progress_bar
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.errors import PlaytestError
from playtest.simulator.jit.ahead import compiling_ahead

_SINGLE_FILES = (".pdf", ".html", ".png", ".csv", ".parquet")


def _save_so_far(result: Result, folder: Folder, saved: dict[str, list[Row]]) -> None:
    """Save the manifest, and each table whose rows are not yet those in `saved`."""
    for part in result.parts:
        for section in part.sections:
            if section.rows and saved.get(part.stem(section)) != section.rows:
                write_table(folder.path / f"{part.stem(section)}.parquet", section.rows)
                saved[part.stem(section)] = section.rows
    folder.save(stored(result))


def _play(plan: Plan, folder: Folder, invocation: Invocation, painter: Painter) -> Result:
    has_helpers = plan.is_a_report and (invocation.threads or available_cores()) > 1 and not invocation.cluster
    saved: dict[str, list[Row]] = {}
    with (
        working_in(folder, invocation) as (seed, runner),
        progress_bar() as on_progress,
        compiling_ahead(code_for([each.request for each in plan.games]) if has_helpers else []),
    ):

        def on_result(result: Result) -> None:
            folder.owned = list(dict.fromkeys([*folder.owned, *file_names(result)]))
            keep_networks(folder, runner)
            _save_so_far(result, folder, saved)
            if has_helpers:
                painter.begin(for_others(result))
            if plan.is_a_report:
                invocation.on_answers(result, on_progress.hidden())

        return carry_out(plan, seed, runner, on_progress, on_result, f"{invocation.command} --seed {seed}")


def _folder_behind(file: Path, plan: Plan, invocation: Invocation) -> Path | None:
    """Return the folder from which this same run copied the file, or None if there is no such folder.

    Any other file that is in the way is refused.
    """
    is_played_again = invocation.overwrite or plan.may_read_files
    receipt = None if is_played_again else find_receipt(file, plan.identity, invocation.seed)
    if receipt and Path(receipt["folder"], MANIFEST).exists():
        folder = Folder(Path(receipt["folder"]), plan.identity)
        if folder.same_run(read_manifest(folder.path), receipt["seed"]):
            return folder.path
    refuse_to_replace(file, invocation.overwrite)
    if file.suffix.lower() == ".toml":
        refuse_to_replace(deck_beside(file), invocation.overwrite)
    return None


def folder_of_files(out: Path | None) -> Path:
    """Return the folder where a command's files will be, or one just as deep if its name is not yet known."""
    one_file = named_file(out, (*_SINGLE_FILES, ".toml"))
    return one_file.parent if one_file else out or DEFAULT_PARENT / "results"


def _finished_result(folder: Folder) -> Result | None:
    """Return the finished result that the same command left in the folder.

    Return None if there is none, or if it has lost a file that only playing again can bring back.
    """
    manifest = folder.earlier or {}
    if manifest.get("status") != "complete" or lacks_attachments(folder.path, manifest):
        return None
    return restored(folder.path, manifest)


def run_and_save(plan: Plan, invocation: Invocation, extra_files: Sequence[str] = ()) -> tuple[Result, list[Path]]:
    """Carry out a plan in a results folder, and return the result and its files.

    `--out` may name a folder or one file. For one file, the run uses a folder under playtest-out, and the first file of
    that kind is copied from there.
    """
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
            files = write_files(result, folder.path, painter, keep=bool(finished))
        files += [*(folder.path / name for name in folder.owned if name.endswith(".parquet")), folder.path / MANIFEST]
        source = next((file for file in files if one_file and file.suffix == one_file.suffix.lower()), None)
        if one_file and source:  # while the run is unfinished, so that repeating it after a failure finds its games
            copy_out(source, files, one_file, invocation.overwrite)
            keep_receipt(one_file, plan.identity, {"seed": result.seed, "folder": str(folder.path.absolute())})
        folder.save(stored(result))
        folder.remove_working_files()
    if one_file and not source:
        raise PlaytestError(f"This result has no {one_file.suffix} file to write as {one_file}: see {files[0]}.")
    return result, [one_file, *files] if one_file else files
