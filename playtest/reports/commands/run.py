"""The `run` command: a summary and, if asked, a file with a row for each game. Rows reach the disk in parts."""

import contextlib
import dataclasses
import functools
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from playtest.reports.commands.invocation import Invocation, keep_networks, working_in
from playtest.reports.commands.plans import GamePlan, empty_result, facts_of, may_read_files, run_identity
from playtest.reports.commands.run_summary import LineUp, line_up_job, play_line_up, summarise
from playtest.reports.measure.bench import Bench
from playtest.reports.measure.request import Request
from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.reports.output.folder import FORMAT, PART_PREFIX, Folder, open_folder
from playtest.reports.output.manifest import stored
from playtest.reports.output.receipts import find_receipt, keep_receipt
from playtest.reports.output.terminal import progress_bar
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.frames import rows_frame
from playtest.simulator.batch.runner import Runner, Stretch
from playtest.simulator.batch.task import Tally, Task, merged
from playtest.simulator.engine.job import Job
from playtest.simulator.files.atomic import replacing
from playtest.simulator.files.sheets import as_text

ROWS_FILE = "games.parquet"
_PART_GAMES = 100_000
_PART_SECONDS = 1
_SIZING_PROGRESS = 0.2


def _rows_and_counts(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {"rows": rows[0].copy(), **LineUp(jobs[0]).task.reduce(rows, jobs)}


def _parts(folder: Path) -> Iterator[tuple[Path, Tally]]:
    """Yield the path and the tally of each part from game 0 on, until one is missing or cannot be read."""
    import pyarrow.parquet as pq

    first = 0
    while (path := folder.absolute() / f"{PART_PREFIX}{first}").exists():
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


def _play_rows(runner: Runner, job: Job, games: int, folder: Path) -> Tally:
    tally: Tally = functools.reduce(merged, (part for _, part in _parts(folder)), {})
    waiting, since = [], time.monotonic()
    for _, chunk in runner.chunks([Stretch(Task((job,), _rows_and_counts), 0, games)], [int(tally.get("deals", 0))]):
        waiting.append(chunk)
        if sum(each["deals"] for each in waiting) >= _PART_GAMES or time.monotonic() - since > _PART_SECONDS:
            tally, waiting, since = merged(tally, _write_part(folder, job, waiting)), [], time.monotonic()
    return merged(tally, _write_part(folder, job, waiting)) if waiting else tally


def _join_parts(folder: Path, target: Path, about: dict[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    with replacing(target, folder) as draft, contextlib.ExitStack() as stack:
        # Given a path, Arrow's CSV writer never closes it, and Windows cannot rename an open file.
        file = stack.enter_context(pa.OSFile(str(draft), "wb"))
        writer = None
        for path, _ in _parts(folder):
            table = pq.read_table(path)
            if target.suffix.lower() == ".csv":
                for index, column in enumerate(table.columns):
                    if pa.types.is_dictionary(column.type):
                        words = column.combine_chunks()
                        safe = pa.array([as_text(word) for word in words.dictionary.to_pylist()]).take(words.indices)
                        table = table.set_column(index, table.column_names[index], safe)
                writer = writer or stack.enter_context(pyarrow.csv.CSVWriter(file, table.schema))
            else:
                metadata = {b"pandas": table.schema.metadata[b"pandas"], b"playtest": json.dumps(about)}
                writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema.with_metadata(metadata)))
            writer.write_table(table)


def _play(folder: Folder, request: Request, invocation: Invocation, keep_rows: bool) -> dict[str, Any]:
    """Play the line-up in the folder, and return the manifest of the finished run."""
    with working_in(folder, invocation) as (seed, runner), progress_bar() as on_progress:
        request = request.ready_to_play(seed)
        job, bench, title = line_up_job(request, seed), Bench(runner), f"{request.game.title}: run"
        plan = GamePlan(dataclasses.replace(request, strategies=job.players), ())
        result = empty_result(title, [plan], seed, f"{invocation.command} --seed {seed}")
        folder.save(stored(result))
        bench.start_step(lambda share: on_progress(share, title))
        if keep_rows:
            games = request.games
            if request.precision or not games:
                games = play_line_up(request, job, bench.play, _SIZING_PROGRESS).deals
            runner.on_progress = lambda share: on_progress(share, title)
            sample = Sample(_play_rows(runner, job, games, folder.path))
        else:
            sample = play_line_up(request, job, bench.play)
    keep_networks(folder, runner)
    earlier_speed = (folder.earlier or {}).get("summary", {}).get("games_per_second", 0.0)
    speed = runner.games_played / runner.seconds_playing if runner.seconds_playing else earlier_speed
    result.parts[0].facts, result.complete = facts_of(plan, {}, sample.deals, bench.notes), True
    return {**stored(result), "summary": {**summarise(job, sample), "games_per_second": speed, "notes": bench.notes}}


def run_line_up(request: Request, invocation: Invocation) -> dict[str, Any]:
    line_up_job(request, 0)  # refuses a line-up that cannot play, before any folder is made
    one_file = named_file(invocation.out, (".csv", ".parquet"))
    target = one_file or (invocation.out and invocation.out / ROWS_FILE)
    files = [str(target)] if target else []
    name = f"{request.game.name}-run"
    identity, reads_files = run_identity(name, [request], bool(target)), may_read_files([request])
    if one_file and not invocation.overwrite:
        if not reads_files and (summary := find_receipt(one_file, identity, invocation.seed)):
            return {**summary, "files": files}
        refuse_to_replace(one_file, overwrite=False)
    work = one_file.with_name(f"{one_file.name}.partial") if one_file else invocation.out
    with open_folder(work, name, identity, invocation.seed, [ROWS_FILE], invocation.overwrite, reads_files) as folder:
        manifest = folder.earlier or {}
        if manifest.get("status") != "complete" or (target and not target.exists()):
            manifest = _play(folder, request, invocation, keep_rows=bool(target))
            folder.save({**manifest, "status": "partial"})  # keeps the speed, should the file prove to be in use
            if one_file:
                refuse_to_replace(one_file, invocation.overwrite)  # it may have appeared in the meantime
            if target:
                _join_parts(folder.path, target, {"playtest_format": FORMAT, **manifest})
        if one_file:
            keep_receipt(one_file, identity, manifest["summary"])
            folder.abandon()
        else:
            written = [ROWS_FILE] if target else []
            folder.owned = list(dict.fromkeys([*folder.owned, *written]))
            folder.save(manifest)
            folder.remove_working_files()
    return {**manifest["summary"], "files": files}
