"""Games a second, as ratios measured side by side in one run. Run it on an idle machine.

    python benchmarks/speed.py [--baselines FOLDER]

The folder holds the C yardsticks tokyo.c and monkey.c, which are built with `cc -O3 -march=native`. Without it, only
playtest's own figures are printed.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import run_summary

OWN_FILES = Path(__file__).resolve().with_name("plug_ins")
BRAWLERS = "tokyo -p 2 --set cards=false -s"
LINE_UPS = {  # label: (baseline, flags, games)
    "Tokyo, two brawlers, no cards": ("tokyo", f"{BRAWLERS} brawler", 1_000_000),
    "Monkey, two random players": ("monkey", "monkey -s random", 300_000),
    "Tokyo, four balanced, full deck": ("tokyo", "tokyo -p 4", 150_000),
    "Monkey, two planners": ("monkey", "monkey", 300_000),
}
PLUG_INS = {
    "Tokyo": (f"{BRAWLERS} '{OWN_FILES}/brawler.py'", f"{BRAWLERS} brawler", 1_000_000),
    "Monkey": (f"monkey -s '{OWN_FILES}/random_player.py'", "monkey -s random", 300_000),
}
BASELINE_GAMES = {"tokyo": 1_200_000, "monkey": 120_000}


def playtest_speed(flags: str, games: int, threads: int = 1, **environment: str) -> float:
    return float(run_summary(f"{flags} -n {games} --threads {threads}", **environment)["games_per_second"])


def baseline_speed(program: Path, copies: int = 1) -> float:
    """By the clock on the wall, as playtest's is."""
    games, started = BASELINE_GAMES[program.name], time.perf_counter()
    for run in [subprocess.Popen([program, str(games)], stdout=subprocess.DEVNULL) for _ in range(copies)]:
        run.wait()
    return copies * games / (time.perf_counter() - started)


def compare(label: str, measure: Callable[[], float], yardstick: Callable[[], float] | None, rounds: int) -> None:
    pairs = [(measure(), yardstick() if yardstick else 0) for _ in range(rounds)]
    line = f"{label:44}{statistics.median(own for own, _ in pairs):>12,.0f} games/s"
    if yardstick:
        ratios = sorted(own / other for own, other in pairs)
        line += f"  {statistics.median(ratios):.3f}x ({ratios[0]:.3f} to {ratios[-1]:.3f})"
    print(line, flush=True)


def measure_all(programs: dict[str, Path], rounds: int) -> None:
    print("One thread, against the C baseline")
    for label, (baseline, flags, games) in LINE_UPS.items():
        compare(
            label,
            partial(playtest_speed, flags, games),
            partial(baseline_speed, programs[baseline]) if programs else None,
            rounds,
        )
    print("Two threads, against one")
    for label, (_, flags, games) in list(LINE_UPS.items())[:2]:
        compare(label, partial(playtest_speed, flags, 4 * games, 2), partial(playtest_speed, flags, 2 * games), rounds)
    for name, program in programs.items():
        compare(
            f"two copies of {name}.c", partial(baseline_speed, program, 2), partial(baseline_speed, program), rounds
        )
    print("A plug-in, against the same strategy built in")
    for label, (plug_in, built_in, games) in PLUG_INS.items():
        compare(label, partial(playtest_speed, plug_in, games), partial(playtest_speed, built_in, games), rounds)
    print("Two experts, one thread")
    for game, games in (("tokyo", 8000), ("monkey", 800)):
        compare(game, partial(playtest_speed, f"{game} -p 2 -s expert", games), None, 3)
    print("NUMBA_DISABLE_JIT=1")
    for label, (_, flags, _) in LINE_UPS.items():
        compare(label, partial(playtest_speed, flags, 20, NUMBA_DISABLE_JIT="1"), None, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baselines", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        programs = {name: Path(folder, name) for name in BASELINE_GAMES if arguments.baselines}
        for name, program in programs.items():
            subprocess.run(["cc", "-O3", "-march=native", "-o", program, arguments.baselines / f"{name}.c"], check=True)
        measure_all(programs, arguments.rounds)


if __name__ == "__main__":
    main()
