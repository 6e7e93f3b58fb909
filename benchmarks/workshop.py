"""`reprice` on the printed deck: how long it takes, what a fresh study then flags, and whether its prices stay put."""

import argparse
import tempfile
import time
from pathlib import Path

from common import run_summary

from playtest.reports.decks.card_record import FLAGS


def timed(verb: str, flags: str) -> dict:
    started = time.perf_counter()
    summary = run_summary(f"tokyo {flags}", verb)
    print(f"{verb} {flags}: {time.perf_counter() - started:.0f} s", flush=True)
    return summary


def reprice(flags: str) -> None:
    summary = timed("reprice", flags)
    moves = {row["card"]: row["new_cost"] - row["cost"] for row in summary["table"] if row["new_cost"] != row["cost"]}
    print(
        f"  {len(moves)} prices moved: {moves}\n  mispriced {summary['mispriced']}, unmendable {summary['unmendable']}"
    )


def flagged(flags: str) -> None:
    names = [row["card"] for row in timed("study", f"cards -p 4 {flags}")["table"] if row["verdict"] in FLAGS]
    print(f"  a fresh study flags {len(names)}: {names}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    seed = parser.parse_args().seed
    run_summary("tokyo cards --card tank -n 4", "study")  # to compile
    flagged(f"--seed {seed}")
    with tempfile.TemporaryDirectory() as folder:
        for effort in ("--quick", ""):
            deck = (Path(folder) / f"repriced{effort}.csv").as_posix()
            reprice(f"{effort} --seed {seed + 1} --out '{deck}'")
            flagged(f"--deck '{deck}' --seed {seed + 2}")
        reprice(f"--deck '{deck}' --seed {seed + 3}")


if __name__ == "__main__":
    main()
