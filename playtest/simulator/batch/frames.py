"""Per-game rows as pandas frames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from playtest.simulator.batch.runner import Runner, Stretch
from playtest.simulator.batch.task import Tally, Task
from playtest.simulator.engine.job import Job

if TYPE_CHECKING:
    import pandas as pd

_INTERNAL_COLUMNS = ("game", "seating", "winner", "ending", "halfway_leader", "seat_payoffs")


def keep_rows(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {"rows": rows[0].copy()}


def rows_frame(job: Job, rows: np.ndarray) -> pd.DataFrame:
    """Return a frame with one row per game. A column such as `points_2` is about seat 2."""
    import pandas as pd

    game, seats = job.rules.game, range(job.rules.players)
    endings = np.full(max(game.endings) + 1, -1)
    endings[list(game.endings)] = range(len(game.endings))
    columns: dict[str, Any] = {
        "game": rows["game"],
        "seed": np.full(len(rows), job.seed),
        "winner": pd.arrays.IntegerArray(rows["winner"].copy(), rows["winner"] < 0),
        "ending": pd.Categorical.from_codes(endings[rows["ending"]], list(game.endings.values())),
    }
    names = list(dict.fromkeys(player.name for player in job.players))
    seated = np.array([names.index(player.name) for player in job.players])[job.orders][rows["seating"]]
    columns |= {f"strategy_{seat}": pd.Categorical.from_codes(seated[:, seat], names) for seat in seats}
    for name in rows.dtype.names or ():
        if name in _INTERNAL_COLUMNS or rows.dtype[name].names:  # a record is for a study to read
            continue
        if rows.dtype[name].shape:
            columns |= {f"{name}_{seat}": rows[name][:, seat] for seat in seats}
        else:
            columns[name] = rows[name]
    if game.objective.can_be_shared:  # otherwise the winner says it all
        columns |= {f"payoff_{seat}": rows["seat_payoffs"][:, seat] for seat in seats}
    if game.own_columns:
        columns |= game.own_columns(rows, job.rules)
    return pd.DataFrame(columns)


def play_rows(job: Job, games: int, runner: Runner) -> np.ndarray:
    chunks = runner.chunks([Stretch(Task((job,), keep_rows), 0, games)], [0])
    return np.concatenate([tally["rows"] for _, tally in chunks])
