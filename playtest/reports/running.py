"""The `run` command: a summary and, if asked, a file with a row for each game. Rows reach the disk in parts."""

import contextlib
import functools
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from playtest.reports.lab import Lab, Request
from playtest.reports.output.folder import FORMAT, PART_PREFIX, Folder, open_folder
from playtest.reports.output.result import stored
from playtest.reports.output.terminal import progress_bar
from playtest.reports.plans import carry_out, single
from playtest.reports.saving import Session, refuse_to_replace, working_in
from playtest.reports.summary import count_results, line_up_job, play_summary, summarise
from playtest.simulator.atomic import replacing
from playtest.simulator.errors import InputError
from playtest.simulator.frames import rows_frame
from playtest.simulator.job import Job
from playtest.simulator.runner import Stretch
from playtest.simulator.sheets import as_text
from playtest.simulator.task import Tally, Task, merged

ROWS_FILE = "games.parquet"
_PART_GAMES = 100_000
_PART_SECONDS = 1


def _rows_and_counts(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {"rows": rows[0].copy(), **count_results(rows, jobs)}


def _parts(folder: Path) -> Iterator[tuple[Path, Tally]]:
    """The unbroken run of readable parts from game 0, each with its tally."""
    import pyarrow.parquet as pq

    first = 0
    while (path := folder / f"{PART_PREFIX}{first}").exists():
        try:
            tally = {
                name: np.array(counts) for name, counts in json.loads(pq.read_schema(path).metadata[b"tally"]).items()
            }
        except (OSError, ValueError, KeyError, TypeError):
            return
        yield path, tally
        first += int(tally["deals"])


def _write_part(folder: Path, job: Job, chunks: Sequence[Tally]) -> Tally:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = np.concatenate([chunk.pop("rows") for chunk in chunks])
    tally = functools.reduce(merged, chunks)
    table = pa.Table.from_pandas(rows_frame(job, rows), preserve_index=False)
    counts = json.dumps({name: each.tolist() for name, each in tally.items()})
    with replacing(folder / f"{PART_PREFIX}{rows['game'][0]}") as draft:
        pq.write_table(table.replace_schema_metadata({**table.schema.metadata, b"tally": counts}), draft)
    return tally


def _play_rows(lab: Lab, job: Job, folder: Path) -> Tally:
    games = lab.request.games
    if lab.request.precision or not games:
        with lab.portion(0, 0.2):
            games = int(play_summary(lab, job)["deals"])
    tally: Tally = functools.reduce(merged, (part for _, part in _parts(folder)), {})
    waiting, since = [], time.monotonic()
    for _, chunk in lab.runner.chunks(
        [Stretch(Task((job,), _rows_and_counts), 0, games)], [int(tally.get("deals", 0))]
    ):
        waiting.append(chunk)
        if sum(each["deals"] for each in waiting) >= _PART_GAMES or time.monotonic() - since > _PART_SECONDS:
            tally, waiting, since = merged(tally, _write_part(folder, job, waiting)), [], time.monotonic()
    return merged(tally, _write_part(folder, job, waiting)) if waiting else tally


def _join_parts(folder: Path, target: Path, about: dict[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    with replacing(target, folder) as draft, contextlib.ExitStack() as stack:
        writer = None
        for path, _ in _parts(folder):
            table = pq.read_table(path)
            if target.suffix.lower() == ".csv":
                for index, column in enumerate(table.columns):
                    if pa.types.is_dictionary(column.type):
                        words = column.combine_chunks()
                        safe = pa.array([as_text(word) for word in words.dictionary.to_pylist()]).take(words.indices)
                        table = table.set_column(index, table.column_names[index], safe)
                writer = writer or stack.enter_context(pyarrow.csv.CSVWriter(draft, table.schema))
            else:
                metadata = {b"pandas": table.schema.metadata[b"pandas"], b"playtest": json.dumps(about)}
                writer = writer or stack.enter_context(pq.ParquetWriter(draft, table.schema.with_metadata(metadata)))
            writer.write_table(table)


def _rows_target(session: Session) -> tuple[Path | None, Path | None]:
    """The file of rows, and the folder to work in."""
    out = session.out
    if out is None or not out.suffix or out.is_dir():
        return out and out / ROWS_FILE, out
    if out.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"run writes .csv or .parquet, not {out.suffix}: change --out.")
    work = out.with_name(f"{out.name}.partial")
    if not (work / "manifest.json").exists():
        refuse_to_replace(out, session.overwrite)
    return out, work


def _run_in(folder: Folder, request: Request, session: Session, target: Path | None) -> dict[str, Any]:
    summary: dict[str, Any] = {}

    def play(lab: Lab) -> list[Any]:
        job = line_up_job(request, lab.seed)
        with lab.asking(strategies=job.players):
            summary.update(summarise(job, _play_rows(lab, job, folder.path) if target else play_summary(lab, job)))
        lab.games, lab.seen = summary["games"], {player.name: player for player in job.players}
        runner = lab.runner
        summary.update(games_per_second=runner.games_played / max(runner.seconds_playing, 1e-9), notes=lab.notes)
        return []

    with working_in(folder, session) as (seed, runner), progress_bar() as on_progress:
        for result in carry_out(
            single("run", request, play), seed, runner, on_progress, f"{session.command} --seed {seed}"
        ):
            if not summary:
                folder.save(stored(result))
        manifest = {**stored(result), "summary": summary}
        if target:
            _join_parts(folder.path, target, {"playtest_format": FORMAT, **manifest})
    folder.owned = [ROWS_FILE] * (target == folder.path / ROWS_FILE)
    folder.save(manifest)
    return summary


def run(request: Request, session: Session) -> dict[str, Any]:
    line_up_job(request, 0)  # refuses a line-up that cannot play, before any folder is made
    target, work = _rows_target(session)
    plan = single("run", request, lambda lab: [], details=bool(target))
    with open_folder(work, plan.name, plan.identity, session.seed, [ROWS_FILE], session.overwrite) as folder:
        earlier = folder.earlier or {}
        if "summary" in earlier and (not target or target.exists()):
            summary = earlier["summary"]
        else:
            summary = _run_in(folder, request, session, target)
        folder.remove_working_files()
    if work != session.out:
        folder.abandon()
    return {**summary, "files": [str(target)] if target else []}
