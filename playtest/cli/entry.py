"""The way in and the ways out: every failure becomes a sentence and an exit status."""

import contextlib
import errno
import gc
import os
import sys
import warnings
from typing import Any, NoReturn

import click

from playtest.cli.commands import playtest
from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning

BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130


def _warn(text: str) -> None:
    from playtest.reports.output.terminal import warn

    warn(text)


def _leave(status: int, message: str = "") -> NoReturn:
    """Print any message, and end the process at once.

    A thread may be in the compiler or a long search, and the interpreter must not be torn down under it.
    """
    if message:
        with contextlib.suppress(OSError):  # it may be going to the disk that is full
            _warn(message)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            status = status or FAILURE
    os._exit(status)


def _reader_has_gone(error: OSError) -> bool:
    """Say whether the output was piped to a program that has stopped reading it.

    Windows calls that EINVAL, as it does much else, so the output is tried once more.
    """
    if error.errno != errno.EINVAL or error.filename:
        return False
    try:
        print(flush=True)
    except OSError:
        return True
    return False


def _show_each_warning_once() -> None:
    shown: set[str] = set()

    def show(message: Warning | str, *where: Any, **more: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            _warn(f"Warning: {message}")

    warnings.showwarning = show
    warnings.simplefilter("always", PlaytestWarning)


def _insist_on_readable_arguments() -> None:
    """Restart in UTF-8 mode if the system's encoding is ASCII, and refuse any argument that cannot be decoded.

    Python keeps bytes that it cannot decode as surrogates, which no table or PDF can hold.
    """
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for word in sys.argv[1:]:
        if any("\ud800" <= letter <= "\udfff" for letter in word):
            _leave(BAD_INPUT, f"Error: {word} has letters that are not in this terminal's encoding: use another name.")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are for games
    os.environ["MPLBACKEND"] = "agg"  # Jupyter names one that only its own Python has, and no chart is shown anyway
    gc.set_threshold(50_000)  # importing and compiling make many objects, and collecting them often costs seconds
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    _insist_on_readable_arguments()
    _show_each_warning_once()
    try:
        status = playtest(prog_name="playtest", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        _leave(INTERRUPTED)
    except click.exceptions.NoArgsIsHelpError as error:
        _leave(BAD_INPUT, error.format_message())
    except click.ClickException as error:
        _leave(BAD_INPUT, f"Error: {error.format_message()}")
    except PlaytestError as error:
        _leave(BAD_INPUT if isinstance(error, InputError) else FAILURE, f"Error: {error}")
    except OSError as error:
        if _reader_has_gone(error):
            _leave(FAILURE)
        place = f" ({error.filename})" if error.filename else ""
        _leave(FAILURE, f"Error: {error.strerror or error}{place}. Put that right, then repeat the command to go on.")
    except MemoryError:
        _leave(FAILURE, "Error: out of memory. Use fewer threads, then repeat the command to go on.")
    sys.exit(status if isinstance(status, int) else 0)
