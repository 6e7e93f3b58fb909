"""How far each task has got, kept in SQLite so that a kill at any moment leaves a usable file."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_SAVE_EVERY_SECONDS = 0.5


@contextlib.contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot save progress, and the disk may be full ({error})") from None


class Checkpoint:
    """A dictionary of JSON values that reaches the disk twice a second. Without a path it stays in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._values: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}
        self._saved_at = time.monotonic()
        self._database: sqlite3.Connection | None = None
        if path:
            try:
                self._open(path)
            except sqlite3.DatabaseError:  # damaged: the games are simply played again
                self.close()
                path.unlink(missing_ok=True)
                self._open(path)

    @_on_disk()
    def _open(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.execute("create table if not exists progress (key text primary key, value text)")
        self._values = dict(self._database.execute("select key, value from progress"))

    def get(self, key: str) -> Any:
        return json.loads(self._values.get(key, "null"))

    def put(self, key: str, value: Any) -> None:
        self._values[key] = self._unsaved[key] = json.dumps(value)
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        if self._database and self._unsaved:
            with _on_disk(), self._database:
                self._database.executemany("replace into progress values (?, ?)", self._unsaved.items())
        self._unsaved = {}
        self._saved_at = time.monotonic()

    def close(self) -> None:
        try:
            self.save()
        finally:
            if self._database:
                self._database.close()
                self._database = None
