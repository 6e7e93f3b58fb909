"""The master against every target: seats rotated, luck taken out, and a seed that no training has seen.

With no argument it runs every part. `training` takes about ten minutes, and the rest about as long together.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from common import run_summary

from playtest.reports.commands.arguments import Asked
from playtest.reports.commands.run_summary import LineUp, line_up_job, summarise
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner
from playtest.simulator.model.registry import find_game

NO_CARDS = "--set cards=false"
CONTESTS = [  # flags, the rest of the table, games, and the least that it must win in 100
    (f"tokyo -p 2 {NO_CARDS}", "perfect", 10_000, 49.3),
    *((f"tokyo -p {players} {NO_CARDS}", "expert", 9000, least) for players, least in ((3, 43), (4, 31))),
    *((f"tokyo -p {players}", "expert", 3000, least) for players, least in enumerate((54, 41, 29, 23, 19), 2)),
    *((f"monkey -p {players}", "greedy", 240_000, least) for players, least in ((2, 67), (3, 55))),
    *((f"monkey -p {players}", "expert", 12_000, least) for players, least in ((2, 51), (3, 35.5), (4, 26.5))),
]
COUNTERS = [(f"tokyo -p {players}", 4800) for players in (2, 3, 4, 6)] + [(f"monkey -p {n}", 48_000) for n in (2, 3, 4)]
AMONG_MASTERS = [(f"tokyo -p {players} {NO_CARDS}", 3000) for players in (2, 3, 4)]
AMONG_MASTERS += [("tokyo -p 4", 5000), *((f"monkey -p {players}", 20_000) for players in (2, 3, 4))]
UNSEEN_RULES = [
    (f"tokyo -p 2 {NO_CARDS} --set points_to_win=30 --set hearts=14", "perfect", 6000),
    ("tokyo -p 2 --set points_to_win=40", "expert", 2000),
    ("monkey -p 2 --set max_step=2 --set draw=2", "expert", 4000),
]
EXACT_FIRST_SEATS = {"perfect": 0.543406, "brawler": 0.43188}
REPEATS, GAMES_A_REPEAT = 1000, 50


def rate(entry: dict) -> str:
    return "{:5.1f} ({:.1f} to {:.1f})".format(*(100 * entry[f"adjusted{end}"] for end in ("", "_low", "_high")))


def one_among(flags: str, one: str, others: str, games: int, seed: int) -> str:
    summary = run_summary(f"{flags} -s '{one}' -s {others} -n {games} --adjust --seed {seed}")
    return f"{flags:30} among {others:8}{rate(summary['strategies'][0])}"


def strength(seed: int) -> None:
    for flags, others, games, least in CONTESTS:
        print(f"{one_among(flags, 'master', others, games, seed)}, for {least} needed", flush=True)


def counter(seed: int) -> None:
    for flags, games in COUNTERS:
        print(f"counter: {one_among(flags, 'counter', 'master', games, seed)}", flush=True)


def luck(seed: int) -> None:
    for flags, games in AMONG_MASTERS:
        summary = run_summary(f"{flags} -s master -n {games} --adjust --seed {seed}")
        print(f"{flags:30} first seat {rate(summary['seats'][0])}, variance cut {summary['variance_cut']:.1f}")
    for strategy, exact in EXACT_FIRST_SEATS.items():
        asked = Asked(2, [strategy], settings={"cards": False}, options={"adjust": True})
        job = line_up_job(asked.request(find_game("tokyo"), seating=True), seed)
        with Runner() as runner:
            rows, reduce = play_rows(job, REPEATS * GAMES_A_REPEAT, runner), LineUp(job).task.reduce
        samples = (Sample({"deals": len(part), **reduce([part], [job])}) for part in (rows, *np.split(rows, REPEATS)))
        whole, *firsts = (summarise(job, sample)["seats"][0] for sample in samples)
        covered = sum(first["adjusted_low"] <= exact <= first["adjusted_high"] for first in firsts)
        print(f"{strategy}: first seat {rate(whole)} for {100 * exact:.2f}; {covered} of {REPEATS} intervals cover it")


def training(seed: int) -> None:
    for flags, others, games in UNSEEN_RULES:
        with tempfile.TemporaryDirectory() as folder:
            network = (Path(folder) / "trained.net").as_posix()
            run_summary(f"{flags} --minutes 2 --threads 2 --seed {seed} --out '{network}'", "train")
            print(f"after two minutes: {one_among(flags, network, others, games, seed)}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (strength, counter, luck, training)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.seed)


if __name__ == "__main__":
    main()
