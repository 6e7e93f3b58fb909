"""A network's weights and what it was trained for, and the file that holds them: docs/files.md has the format."""

import contextlib
import functools
import hashlib
import io
import json
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import derive
from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import located
from playtest.simulator.jit import Record
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.strategies.learning.features import NO_PARENT, FeatureSet
from playtest.strategies.learning.network import NARROW, ONE, STACK, SUMS, WIDE

NETWORK_FORMAT = 1
_ABOUT = "about.json"
_LARGEST_PART = 1 << 26
_laying_out = threading.Lock()


@dataclass(frozen=True, eq=False)
class Trained:
    feature_set: FeatureSet
    first: np.ndarray
    """The first layer's weights are indexed by feature and wide unit."""
    second: np.ndarray
    """The second layer's weights are indexed by stack, wide unit and narrow unit."""
    last: np.ndarray
    """The last layer's weights are indexed by stack, narrow unit and output."""
    about: Mapping[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return Trained, (self.feature_set, self.first, self.second, self.last, self.about)

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(each.tobytes() for each in (self.first, self.second, self.last))).hexdigest()

    @functools.cached_property
    def _rows(self) -> np.ndarray:
        rows = roomy_zeros(len(self.first), SUMS)  # which is aligned for the processor
        rows["cells"] = self.first
        return rows

    @functools.cached_property
    def _stacks(self) -> np.ndarray:
        stacks = roomy_zeros(len(self.second), STACK)
        for name, weights in (("second", self.second), ("last", self.last)):
            cells = stacks[name]["cells"]
            cells[:] = weights.reshape(len(weights), -1, 2, weights.shape[-1]).swapaxes(2, 3).reshape(cells.shape)
        return stacks

    def install(self, network: Record) -> None:
        """Point a NETWORK record at these weights, which must outlive it."""
        with _laying_out:  # or two threads could each make a copy, and only one would be kept
            network["rows"], network["stacks"] = self._rows.ctypes.data, self._stacks.ctypes.data
        network["one_sided"] = bool(self.about.get("against"))

    @functools.cached_property
    def content(self) -> bytes:
        """Return the bytes of the network's file.

        A row is stored as its difference from its parent, so that a later release can add rows.
        """
        parents = self.feature_set.parents()
        differences = self.first - self.first[parents] * (parents != NO_PARENT)[:, None]
        blocks = {
            f"first.{each.name}": differences[each.rows].reshape(*each.shape, WIDE) for each in self.feature_set.blocks
        }
        layers = {**blocks, "second": self.second, "last": self.last}
        return packed(
            {"format": NETWORK_FORMAT, **self.about}, {name: each.astype("<i2") for name, each in layers.items()}
        )


def packed(about: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """Return the bytes of a network's file. A ZipInfo has a fixed date, so equal networks have equal bytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo(_ABOUT), json.dumps(about, indent=1))
        for name, weights in arrays.items():
            np.save(array := io.BytesIO(), weights, allow_pickle=False)
            file.writestr(zipfile.ZipInfo(f"{name}.npy"), array.getvalue(), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def noise(seed: int, shape: tuple[int, ...], spread: float) -> np.ndarray:
    words = np.random.PCG64(seed % (1 << 63)).random_raw(int(np.prod(shape)))  # raw words never change between releases
    return np.rint((words % 2001 / 1000 - 1) * spread * ONE).astype("i2").reshape(shape)


def untrained(feature_set: FeatureSet, seed: int, about: Mapping[str, Any]) -> Trained:
    """Return a network with random weights.

    Every feature's row starts at 0 except that of the first feature, which every position must have.
    """
    first = np.zeros((feature_set.count, WIDE), "i2")
    first[0] = noise(derive(seed, 0), (WIDE,), 0.1) + ONE // 10
    second = noise(derive(seed, 1), (feature_set.stacks, WIDE, NARROW), 0.2)
    return Trained(
        feature_set, first, second, noise(derive(seed, 2), (feature_set.stacks, NARROW, MAX_PLAYERS), 0.2), about
    )


def is_network_file(path: Path) -> bool:
    """Say whether a file holds a network. This goes by its content, so it may have any name."""
    try:
        with path.open("rb") as file:
            return _ABOUT.encode() in file.read(64)
    except (OSError, ValueError):
        return False


def read_array(file: zipfile.ZipFile, name: str) -> np.ndarray:
    return np.asarray(np.load(io.BytesIO(file.read(f"{name}.npy")), allow_pickle=False))


def _read_part(file: zipfile.ZipFile, name: str, shape: tuple[int, ...]) -> np.ndarray:
    """Read one array of weights. Any rows that an older file lacks are 0."""
    weights = np.zeros(shape, "i2")
    if f"{name}.npy" in file.namelist() or not name.startswith("first."):
        stored = read_array(file, name)
        if stored.dtype != "<i2" or stored.ndim != len(shape) or stored.shape[-1] != shape[-1]:
            raise ValueError(name)
        weights[tuple(map(slice, stored.shape))] = stored
    return weights


@contextlib.contextmanager
def opened(content: bytes, game: str, newest_format: int) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any], int]]:
    """Provide a network's file, what it says about itself, and its format. A fault in reading it is put into words."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            if any(part.file_size > _LARGEST_PART for part in file.infolist()):
                raise ValueError("too large")
            about = json.loads(file.read(_ABOUT))
            version = about.pop("format")
            if version > newest_format:
                raise InputError("a newer playtest wrote this network: upgrade playtest to use it.")
            if about["game"] != game:
                raise InputError(f"this network plays {about['game']}, not {game}: train one for {game}.")
            yield file, {**about, "bases": list(about.get("bases", ()))}, version
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, AttributeError, EOFError, RuntimeError):
        raise InputError("this network is damaged: copy the file again, or train another.") from None


def unpacked(content: bytes, game: str, feature_set: FeatureSet) -> Trained:
    with opened(content, game, NETWORK_FORMAT) as (file, about, _):
        blocks = [_read_part(file, f"first.{each.name}", (*each.shape, WIDE)) for each in feature_set.blocks]
        second = _read_part(file, "second", (feature_set.stacks, WIDE, NARROW))
        last = _read_part(file, "last", (feature_set.stacks, NARROW, MAX_PLAYERS))
    first = np.concatenate([block.reshape(-1, WIDE) for block in blocks])
    for row, parent in enumerate(feature_set.parents().tolist()):
        if parent != NO_PARENT:
            first[row] += first[parent]
    return Trained(feature_set, first, second, last, about)


def read_network(path: Path, game: str, feature_set: FeatureSet) -> Trained:
    with located(str(path)):
        return unpacked(path.read_bytes(), game, feature_set)
