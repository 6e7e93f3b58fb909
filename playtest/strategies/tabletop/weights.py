"""A network's weights in Python, and the file that holds a master's twins: docs/files.md has the format."""

import dataclasses
import functools
import hashlib
import threading
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import derive
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import address_of
from playtest.simulator.model.declaration import Game
from playtest.strategies.learning import trained
from playtest.strategies.learning.network import ONE
from playtest.strategies.tabletop import format_one
from playtest.strategies.tabletop.keys import Topic, key
from playtest.strategies.tabletop.network import (
    ADD_KEYS,
    INPUT_ROW,
    MAX_ROWS,
    NARROW,
    NETWORK,
    OUTPUT_ROW,
    SLOT,
    SLOTS,
    WIDE,
)

FORMAT = 2
_ARRAYS = ("input_keys", "inputs", "output_keys", "outputs")
_LARGEST_WEIGHT = 1e6
_laying_out = threading.Lock()


@dataclass(frozen=True, eq=False)
class Weights:
    """These are the weights of one network. The fields are as in `NETWORK`."""

    input_keys: np.ndarray
    inputs: np.ndarray
    output_keys: np.ndarray
    outputs: np.ndarray
    look_ahead: float = 0.0
    takes_best: bool = False
    has_format_one: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self) if each.name not in _ARRAYS}


class LaidOut:
    """This is a network in the memory from which the master plays. Training changes it in place."""

    def __init__(self, weights: Weights) -> None:
        self.record = np.zeros(1, NETWORK)
        self.inputs, self.outputs = roomy_zeros(MAX_ROWS, INPUT_ROW), roomy_zeros(MAX_ROWS, OUTPUT_ROW)
        self._slots = roomy_zeros(SLOTS, SLOT), roomy_zeros(SLOTS, SLOT)
        for name, value in weights.settings.items():
            self.record[name] = value
        tables = ("inputs", self.inputs, weights.input_keys), ("outputs", self.outputs, weights.output_keys)
        for (name, rows, keys), slots in zip(tables, self._slots, strict=True):
            rows["weights"][: len(keys)] = getattr(weights, name)
            self.record[name] = address_of(slots), address_of(rows), len(keys)
            ADD_KEYS(self.record[name], np.array(keys, "i8"))

    @property
    def address(self) -> int:
        return address_of(self.record)


@dataclass(frozen=True, eq=False)
class Twins:
    """A master has two networks that were trained apart, and each plays half the deals. A file of format 1 has one."""

    weights: tuple[Weights, ...]
    about: Mapping[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return Twins, (self.weights, self.about)

    @functools.cached_property
    def digest(self) -> str:
        hashed = hashlib.sha256(repr([each.settings for each in self.weights]).encode())
        for each in self.weights:
            for name in _ARRAYS:
                hashed.update(getattr(each, name).tobytes())
        return hashed.hexdigest()

    @functools.cached_property
    def _laid_out(self) -> list[LaidOut]:
        return [LaidOut(each) for each in self.weights]

    @property
    def addresses(self) -> list[int]:
        """Return the address of each network's record, which lasts as long as this object does."""
        with _laying_out:  # or two threads could each make a copy, and only one would be kept
            return [each.address for each in self._laid_out]

    @functools.cached_property
    def content(self) -> bytes:
        about = {"format": FORMAT, **self.about, "twins": [each.settings for each in self.weights]}
        arrays = {
            f"{twin}.{name}": getattr(each, name).astype("<i8" if name.endswith("keys") else "<f4")
            for twin, each in enumerate(self.weights)
            for name in _ARRAYS
        }
        return trained.packed(about, arrays)


def untrained(seed: int) -> Weights:
    """Return a network that knows only the feature that every position has, and plays at random."""
    bias = trained.noise(derive(seed, 0), (1, WIDE), 0.2) / ONE + 0.05
    hidden = trained.noise(derive(seed, 1), (WIDE, NARROW), 0.2) / ONE
    return Weights(np.array([key(Topic.ALWAYS, 0, 0)]), bias.astype("f4"), np.zeros(WIDE, "i8"), hidden.astype("f4"))


def _from_format_one(old: trained.Trained) -> Weights:
    """Return the same network, as one with no policy that takes the option with the best afterstate.

    It had two narrow layers, for afterstates at the end of a turn and within one. They now lie side by side.
    """
    # Each row's own key would make the table too large for some games, and most rows were never trained.
    rows = np.flatnonzero(old.first.any(axis=1))[: MAX_ROWS - 1]
    input_keys = [key(Topic.ALWAYS, 0, 0), *(key(Topic.FORMAT_ONE, row, 0) for row in rows.tolist())]
    values, half = np.zeros((2, NARROW)), NARROW // 2
    for stack, last in enumerate(old.last.astype("f8")):
        values[stack, stack * half : (stack + 1) * half] = last[:, 0] - last[:, 1]
    return Weights(
        np.array(input_keys),
        (np.vstack([np.zeros(WIDE), old.first[rows]]) / ONE).astype("f4"),
        np.array([*[0] * WIDE, key(Topic.AFTERSTATE, 0, 0), key(Topic.AFTERSTATE, 1, 0)]),
        (np.vstack([np.hstack(list(old.second)), values]) / ONE).astype("f4"),
        look_ahead=1.0,
        takes_best=True,
        has_format_one=True,
    )


def _read_weights(file: zipfile.ZipFile, twin: int, settings: Mapping[str, Any]) -> Weights:
    """Read one twin. Compiled code trusts what it is given, so anything that could lead it astray is refused."""
    arrays: dict[str, Any] = {name: trained.read_array(file, f"{twin}.{name}") for name in _ARRAYS}
    for table, width, fewest in (("input", WIDE, 1), ("output", NARROW, WIDE)):
        keys, rows = arrays[f"{table}_keys"], arrays[f"{table}s"]
        has_shape = keys.ndim == 1 and rows.shape == (len(keys), width) and fewest <= len(keys) <= MAX_ROWS
        if not (has_shape and keys.dtype == "<i8" and rows.dtype == "<f4" and (abs(rows) < _LARGEST_WEIGHT).all()):
            raise ValueError(table)
    if not 0 <= settings["look_ahead"] < _LARGEST_WEIGHT:
        raise ValueError("look_ahead")
    flags: dict[str, Any] = {name: bool(settings[name]) for name in ("takes_best", "has_format_one")}
    return Weights(**arrays, look_ahead=float(settings["look_ahead"]), **flags)


def read(content: bytes, game: Game) -> Twins:
    with trained.opened(content, game.name, FORMAT) as (file, about, version):
        if version < FORMAT:
            old = trained.unpacked(content, game.name, format_one.encoding_of(game).feature_set)
            return Twins((_from_format_one(old),), about)
        twins = about.pop("twins")
        if len(twins) not in (1, 2):
            raise ValueError("twins")
        return Twins(tuple(_read_weights(file, twin, settings) for twin, settings in enumerate(twins)), about)
