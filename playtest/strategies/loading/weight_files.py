"""The file in which `tune` leaves a strategy's weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import FILE_FORMAT, TomlFile, read_toml, toml_comment, toml_line


@dataclass(frozen=True)
class StoredWeights:
    strategy: str
    values: dict[str, Any]
    file: TomlFile


def read_weights(path: Path, game: str) -> StoredWeights:
    file = read_toml(path, game)
    if not isinstance(file.data.get("strategy"), str) or not isinstance(file.data.get("weights", {}), dict):
        raise InputError(f'{path} is not a weights file: it needs strategy = "name" and a [weights] table.')
    file.check_keys(("strategy", "weights"))
    return StoredWeights(file.data["strategy"], file.data.get("weights", {}), file)


def weights_text(game: str, strategy: str, values: Mapping[str, Any], comments: Sequence[str]) -> str:
    lines = [toml_comment(comment) for comment in comments]
    lines += [toml_line("format", FILE_FORMAT), toml_line("game", game), toml_line("strategy", strategy)]
    return "\n".join([*lines, "", "[weights]", *(toml_line(name, value) for name, value in values.items())]) + "\n"
