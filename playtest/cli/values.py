"""Reading one flag's value: paths as a shell would have passed them, and flags that were given twice."""

import os
import re
import warnings
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

import click

from playtest.simulator.errors import PlaytestWarning

_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\..*)?")


def with_home(text: str) -> str:
    """Shells leave the ~ of --out=~/a alone. Without a slash after it, ~old.csv is an ordinary name."""
    return os.path.expanduser(text) if re.match(r"~($|[\w.-]*[/\\])", text) else text


def windows_objection(text: str) -> str | None:
    path = PureWindowsPath(text)
    for name in path.parts[bool(path.anchor) :]:
        if letter := re.search(r'[<>:"|?*\x00-\x1f]', name):
            return f"Windows allows no {letter[0]!r} in a name"
        if _DEVICE.fullmatch(name):
            return f"Windows keeps the name {name} for a device"
        if name != ".." and name.endswith((".", " ")):
            return "Windows allows no dot or space at the end of a name"
    return None


class _NameOrFile(click.ParamType):
    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return with_home(value)


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text = with_home(str(value))
        if os.name == "nt" and (objection := windows_objection(text)):
            self.fail(f"{objection}, so {text} cannot be used. Choose another.", param, ctx)
        if re.match(r"[^/]{2,}:", text):  # Arrow would take v1:2 for a URL
            text = os.path.abspath(text)
        return super().convert(text, param, ctx)


NAME_OR_FILE = _NameOrFile()
PATH = _Path(path_type=Path)


def single_option(
    *names: str, default: Any = None, strict: bool = False, **settings: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A flag with one value. Scripts override one by adding it again, so the last wins unless the flag is `strict`."""

    def choose(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            given = f"{option.opts[-1]} takes one value, but was given {' and '.join(map(str, values))}"
            if strict:
                raise click.UsageError(f"{given}: keep one.")
            warnings.warn(f"{given}: using {values[-1]}.", PlaytestWarning, stacklevel=1)
        return values[-1] if values else default

    return click.option(*names, multiple=True, callback=choose, **settings)
