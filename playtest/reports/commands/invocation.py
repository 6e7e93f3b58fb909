"""How and where a command runs, and the runner that saves its progress in a results folder."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from playtest.reports.findings.shell import command_line
from playtest.reports.output.folder import MANIFEST, PROGRESS, Folder
from playtest.reports.output.result import PDF, Result
from playtest.reports.output.terminal import warn
from playtest.simulator.batch.checkpoint import Checkpoint
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import new_seed
from playtest.simulator.errors import InputError, StrategyError
from playtest.simulator.files.atomic import write_bytes


@dataclass(frozen=True)
class Invocation:
    """An invocation says how and where to run. None of it changes a result, apart from the seed."""

    seed: int | None = None
    threads: int | None = None
    cluster: str | None = None
    out: Path | None = None
    overwrite: bool = False
    command: str = ""
    """This is the command as typed, without the seed or any flag that only says how and where to run."""
    on_answers: Callable[[Result, contextlib.AbstractContextManager[None]], None] = lambda *_: None
    """This is called each time that a report grows, with the result so far and a block within which it may print."""


@contextlib.contextmanager
def working_in(folder: Folder, invocation: Invocation) -> Iterator[tuple[int, Runner]]:
    """Provide the seed, and a runner that saves its progress in the folder.

    A folder in which nothing was achieved is not left behind.
    """
    seed = new_seed() if invocation.seed is None else invocation.seed
    if folder.earlier:
        seed = folder.earlier["seed"]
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
    """Write every network but a shipped one into the folder, so that its games can be played again."""
    for name, content in runner.files.items():
        if name not in folder.owned:
            write_bytes(folder.path / name, content)
            folder.owned.append(name)
