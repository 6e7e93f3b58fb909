"""A result as its pages and pictures show it. They are sent to others, so they name no folder of this machine."""

import dataclasses
import re
import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from playtest.reports.output.result import Result
from playtest.simulator.files.text_files import printable

_LEADING_FILE = re.compile(r"(?i).+?\.(csv|tsv|txt|xlsx|json|toml|py)\b")


def _absolute_paths(result: Result) -> list[PurePath]:
    """List the absolute paths in a result's command, and those of the files that it has remarks on.

    The command may have been typed on another kind of machine, whose shell quotes in another way.
    """
    command = result.command
    words = [word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", command)]
    try:
        words += shlex.split(command)
    except ValueError:
        words += command.split()
    remarks = [remark for part in result.parts for remark in part.facts["remarks"]]
    words += [found[0] for found in map(_LEADING_FILE.match, remarks) if found]
    paths = (kind(word) for word in words for kind in (PurePosixPath, PureWindowsPath))
    return [path for path in dict.fromkeys(paths) if path.is_absolute() and path.parent != path.parent.parent]


def _folders(result: Result) -> dict[str, str]:
    """Map each folder that the result names, and the home folder, to the text that is shown in its place.

    That text is empty, unless two files would then have one name.
    """
    paths = _absolute_paths(result)
    namesakes, folders = Counter(path.name for path in paths), dict[str, str]()
    for path in sorted(paths, key=lambda each: namesakes[each.name] == 1):
        for spelling in (str(path.parent), path.parent.as_posix()):
            folders.setdefault(spelling, f"folder{len(folders) + 1}/" if namesakes[path.name] > 1 else "")
    if Path.home() != Path.home().parent:
        folders.setdefault(str(Path.home()), "")
    return folders


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return [_with_texts(each, change) for each in value]
    if isinstance(value, dict):
        return {key: _with_texts(each, change) for key, each in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return type(value)(**_with_texts(vars(value), change))
    return value


def for_others(result: Result) -> Result:
    """Return a copy of the result that calls files by their names alone, and has no control characters."""
    folders = _folders(result)
    pattern = re.compile("(" + "|".join(map(re.escape, sorted(folders, key=len, reverse=True))) + r")[/\\]")

    def shown(text: str) -> str:
        return printable(pattern.sub(lambda found: folders[found[1]], text) if folders else text)

    outward: Result = _with_texts(result, shown)
    return outward
