"""Reading one flag's value: paths as a shell would have passed them, and flags that were given twice."""

import os
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.files.names import windows_objection


def with_home(text: str) -> str:
    """Expand a leading ~ to the home folder, since shells leave the ~ of --out=~/a alone.

    A name such as ~old.csv, which has no slash, is an ordinary name.
    """
    return os.path.expanduser(text) if re.match(r"~($|[\w.-]*[/\\])", text) else text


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
    """Declare a flag that takes one value.

    Scripts override a flag by adding it again, so the last value wins. A `strict` flag refuses values that differ.
    """

    def choose(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            given = f"{option.opts[-1]} takes one value, but was given {' and '.join(map(str, values))}"
            if strict:
                raise click.UsageError(f"{given}: keep one.")
            warnings.warn(f"{given}: using {values[-1]}.", PlaytestWarning, stacklevel=1)
        return values[-1] if values else default

    return click.option(*names, multiple=True, callback=choose, **settings)
