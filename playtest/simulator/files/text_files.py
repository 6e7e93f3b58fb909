"""Reading users' text and TOML files, however their editor saved them."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, remark, suggest
from playtest.simulator.files.cells import whole_of

MAX_FILE_BYTES = 2_000_000
FILE_FORMAT = 1
"""This is the version of the rules, deck, position, weights and strategy file formats."""

LINE_END = r"\r*\n|\r"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5hkscs", "mac-roman"),
)
"""Editors and spreadsheets on Windows or a Mac save in these. With fewer to choose from, chardet guesses better."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}: check its name and folder.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB: is it the right file?")
    return content


def decoded(path: Path, content: bytes) -> tuple[str, str]:
    """Return a file's text, with its line ends unchanged, and the encoding that was detected."""
    import chardet

    encoding = chardet.detect(content, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    with contextlib.suppress(UnicodeDecodeError):
        if "\0" not in (text := content.decode(encoding)):
            return text, encoding
    raise InputError(f"{path} is not a text file: save it as UTF-8.")


def read_text(path: Path, content: bytes | None = None) -> str:
    """Return a file's text with plain newlines, whatever its encoding. Pass `content` if it has been read already."""
    text, encoding = decoded(path, read_bytes(path) if content is None else content)
    if not encoding.lower().startswith("utf") and (sample := re.search(r"\w*[^\x00-\x7f]+\w*", text)):
        remark(f"{path}: its letters were taken for {encoding}. If '{sample[0][:40]}' is wrong, save it as UTF-8.")
    return re.sub(LINE_END, "\n", text).lstrip("\ufeff").rstrip("\x1a")


def printable(text: str, keeping: str = "\n") -> str:
    """Replace each control character not in `keeping` with a ?, since a terminal or another viewer might obey it."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keeping else "?", text)


def check_format(found: Any) -> None:
    if whole_of(str(found)) != FILE_FORMAT:
        raise InputError(f"this playtest reads format {FILE_FORMAT}, not '{found}': correct it, or upgrade playtest.")


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file and line in front of any complaint from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def check_keys(table: Any, what: str, valid: tuple[str, ...]) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{what} must be a table with keys such as {valid[0]}.")
    for key in table:
        if key not in valid:
            raise InputError(f"{what} has no key '{key}': {suggest(key, valid)}")


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str
    data: dict[str, Any]
    """This holds the file's settings. `read_toml` checks `format` and `game`, and takes them out."""

    def at(self, *keys: str, occurrence: int = 0) -> contextlib.AbstractContextManager[None]:
        """Locate complaints at the line that sets a key, given after the tables that hold it."""
        lines = self.text.split("\n")
        found, start = None, 0
        for depth, key in enumerate(keys):
            pattern = re.compile(rf"""^[^#]*(?<![\w-])["']?{re.escape(key)}["']?\s*[=.\]]""", re.IGNORECASE)
            matches = [number for number in range(start, len(lines)) if pattern.search(lines[number])]
            if matches:
                found = start = matches[min(occurrence if depth == 0 else 0, len(matches) - 1)]
        return located(str(self.path) if found is None else f"{self.path}, line {found + 1}")

    def check_keys(self, valid: tuple[str, ...]) -> None:
        for key, value in self.data.items():
            with self.at(key):
                check_keys({key: value}, "this file", valid)


def _lower_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    lowered = {key.lower(): _lower_keys(item) for key, item in value.items()}
    if len(lowered) < len(value):
        raise InputError("a key appears twice, in different letter cases: keep one.")
    return lowered


def _forgive(text: str) -> str:
    """Mend what word processors and habit do to TOML: curly quotes, hard spaces, `True`, and bare words."""
    text = text.translate({0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'", 0xA0: " ", 0x2212: "-"})
    return re.sub(r"(?m)^([ \t]*[\w.]+[ \t]*=[ \t]*)([A-Za-z][\w./-]*)(?=[ \t]*(#|$))", r'\1"\2"', text)


def _parse_toml(path: Path, text: str) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    try:
        return tomllib.loads(_forgive(text))
    except (ValueError, RecursionError) as error:
        lines = text.rstrip().split("\n")
        match = re.search(r"at line (\d+)", str(error))
        line = min(int(match[1]), len(lines)) if match else len(lines)
        cause = re.sub(r" \(at .*\)$", "", str(error)).lower()[:80]
        fix = "Write each setting as name = value, with text in quotes and / in paths."
        if "overwrite" in cause:
            cause, fix = "this key is set twice", "Keep one."
        raise InputError(f"{path}, line {line}: {cause} in '{lines[line - 1].strip()[:60]}'. {fix}") from None


def parse_toml(path: Path) -> TomlFile:
    text = read_text(path)
    parsed = _parse_toml(path, text)
    with located(str(path)):
        return TomlFile(path, text, _lower_keys(parsed))


def read_toml(path: Path, game: str) -> TomlFile:
    file = parse_toml(path)
    with file.at("format"):
        check_format(file.data.pop("format", FILE_FORMAT))
    with file.at("game"):
        meant = str(file.data.pop("game", game))
        if meant.lower() != game.lower():
            raise InputError(f"this file is for the game '{meant}', not {game}.")
    return file


def toml_line(key: str, value: Any) -> str:
    import tomlkit

    return tomlkit.dumps({key: value}).rstrip("\n")


def toml_comment(text: str) -> str:
    """Return the text as a TOML comment on one line, whatever characters it holds."""
    return "# " + " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
