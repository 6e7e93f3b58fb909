"""What a person sees while a command runs, and after. Text is never read as markup."""

import contextlib
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.findings.shell import program
from playtest.simulator.files.text_files import printable


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say(text: str, *, style: str = "", indent: str = "") -> None:
    if not sys.stdout.isatty() or f": {program()} " in text:  # a command that is broken into lines cannot be pasted
        print(indent + printable(text))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    line = Table.grid()
    if indent:
        line.add_column(no_wrap=True)
    line.add_column(overflow="fold")
    line.add_row(*filter(None, [indent]), Text(printable(text), style))
    Console().print(line)


def say_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def estimate_cells(row: Row, signed: bool = False) -> list[str]:
    scale = 100 if row.get("unit", RATE) == RATE else 1
    sign = "+" if signed else ""
    value, low, high = (f"{scale * row[key] + 0.0:{sign}.2f}" for key in ("estimate", "low", "high"))
    return [value, f"{low} to {high}"]


class ProgressBar:
    """A progress bar is called with the share that is done and a label. Without a `bar` it shows nothing."""

    def __init__(self, bar: Any = None) -> None:
        self._bar = bar
        self._task = bar and bar.add_task("Starting", total=1, left="")
        self._training: int | None = None
        self._first: tuple[float, float] | None = None

    def _time_left(self, share: float) -> str:
        """Return the time that is left as text, which is empty until the pace is known.

        The pace is timed from the first progress, since compiling and resumed work say nothing about it.
        """
        if share and not self._first:
            self._first = time.monotonic(), share
        if not self._first or share <= self._first[1]:
            return ""
        seconds = int((time.monotonic() - self._first[0]) * (1 - share) / (share - self._first[1]))
        return f"{seconds // 60}:{seconds % 60:02} left"

    def __call__(self, share: float, label: str) -> None:
        if self._bar:
            share = max(share, self._bar.tasks[0].completed)
            self._bar.update(self._task, completed=share, description=printable(label), left=self._time_left(share))

    def of_training(self, share: float, label: str) -> None:
        """Show a second bar for a training, until that is done."""
        if self._training is None:
            self._training = self._bar.add_task("", total=1, left="")
        self._bar.update(self._training, completed=share, description=printable(label), visible=share < 1)

    @contextlib.contextmanager
    def hidden(self) -> Iterator[None]:
        """Hide the bar during the block, so that something can be printed where it stands."""
        if self._bar:
            self._bar.stop()
        yield
        if self._bar:
            self._bar.start()


@contextlib.contextmanager
def progress_bar() -> Iterator[ProgressBar]:
    """Provide a progress bar for the block. It shows nothing unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield ProgressBar()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    from playtest.strategies.learning.trainers import Trainer

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.fields[left]}"),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        shown = ProgressBar(bar)
        before, Trainer.on_progress = Trainer.on_progress, staticmethod(shown.of_training)
        try:
            yield shown
        finally:
            Trainer.on_progress = staticmethod(before)
