"""Making a saved result's files again, without playing."""

import tempfile
from pathlib import Path

from playtest.reports.commands.invocation import Invocation
from playtest.reports.commands.result_files import write_copies, write_files
from playtest.reports.output.destination import named_file
from playtest.reports.output.folder import read_manifest
from playtest.reports.output.manifest import restored
from playtest.reports.output.receipts import find_receipt, keep_receipt
from playtest.reports.output.result import PDF, Result
from playtest.simulator.engine.job import digest
from playtest.simulator.errors import InputError
from playtest.simulator.model.provenance import code_version


def rebuild(source: Path, invocation: Invocation) -> tuple[Result, list[Path]]:
    """Make the pages, charts and CSVs of a results folder again, and return the result and those files.

    Nothing is played. By default the files go back into the same folder.
    """
    one_file = named_file(invocation.out, (".pdf", ".html"))
    manifest = read_manifest(source)
    result = restored(source, manifest)
    if not result.sections:
        problem = "is partial, and has no finished question yet" if not result.complete else "holds no study"
        raise InputError(f"The result in {source} {problem}. It comes from: {result.command}")
    out = invocation.out or source
    with tempfile.TemporaryDirectory() as temporary:
        try:
            files = write_files(result, Path(temporary))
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
    write_copies(wanted, invocation.overwrite or home)
    if not home:
        keep_receipt(pdf, run, {"seed": result.seed})
    return result, list(copies)
