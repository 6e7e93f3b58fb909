"""The public back end beside the private one: games a second, and the waits. Run it on an idle machine.

python benchmarks/back_ends.py [--rounds N] [GAME ...]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

from common import run_summary

BACK_ENDS = ("private", "public")
LINE_UPS = {  # game: {label: (flags, games)}
    "monkey": {"two planners": ("", 300_000), "two random players": ("-s random", 300_000)},
    "tokyo": {"four balanced": ("", 150_000), "two brawlers": ("-p 2 --set cards=false -s brawler", 1_000_000)},
}


def speed(flags: str, cache: str, back_end: str) -> float:
    return float(run_summary(f"{flags} --threads 1", PLAYTEST_CACHE=cache, PLAYTEST_JIT=back_end)["games_per_second"])


def wait(game: str, cache: str, back_end: str) -> float:
    started = time.perf_counter()
    run_summary(f"{game} -n 1000", PLAYTEST_CACHE=cache, PLAYTEST_JIT=back_end)
    return time.perf_counter() - started


def compare(label: str, measure: Callable[[str], float], rounds: int) -> None:
    pairs = [[measure(back_end) for back_end in BACK_ENDS] for _ in range(rounds)]
    private, public = (statistics.median(figures) for figures in zip(*pairs, strict=True))
    ratios = sorted(public / private for private, public in pairs)
    spread = f" ({ratios[0]:.2f} to {ratios[-1]:.2f})" if rounds > 1 else ""
    print(f"{label:44}{private:>12,.1f}{public:>12,.1f}  {statistics.median(ratios):.2f}x{spread}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=list(LINE_UPS), metavar="GAME")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    print(f"{'':44}{'private':>12}{'public':>12}  public / private")
    for game in arguments.games:
        with tempfile.TemporaryDirectory() as cache:
            compare(f"{game}, first run, seconds", partial(wait, game, cache), 1)
            compare(f"{game}, second run, seconds", partial(wait, game, cache), arguments.rounds)
            for label, (flags, games) in LINE_UPS[game].items():
                measure = partial(speed, f"{game} {flags} -n {games}", cache)
                compare(f"{game}, {label}, games a second", measure, arguments.rounds)


if __name__ == "__main__":
    main()
