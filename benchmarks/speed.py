"""Speeds, as ratios measured side by side in one run. Run it on an idle machine.

    python benchmarks/speed.py [--baselines FOLDER] [--released CHECKOUT] [--last CHECKOUT] [--rounds N] [PART ...]

The folder holds the C yardsticks, and the checkouts are of the first release and of the last. A row that lacks its
yardstick gives only playtest's own figure.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from common import run_summary

OWN_FILES = Path(__file__).resolve().with_name("plug_ins")
NO_CARDS = "--set cards=false"
BRAWLERS = f"tokyo -p 2 {NO_CARDS} -s"
LINE_UPS = {  # label: (flags, games)
    "Tokyo, two brawlers, no cards": (f"{BRAWLERS} brawler", 1_500_000),
    "Tokyo, four balanced, full deck": ("tokyo -p 4", 200_000),
    "Monkey, two random players": ("monkey -s random", 500_000),
    "Monkey, two planners": ("monkey", 300_000),
}
KERNELS = {"ordinary": "never", "linked": "always"}  # and what PLAYTEST_LINK must be for each
LEARNING_SECONDS = 30
Speed = Callable[[], float]


def playtest_speed(flags: str, games: int, threads: int = 1, **environment: str) -> float:
    """Of the ordinary kernel, unless the environment says otherwise."""
    environment = {"PLAYTEST_LINK": "never", **environment}
    return float(run_summary(f"{flags} -n {games} --threads {threads}", **environment)["games_per_second"])


def compare(label: str, measure: Speed, yardstick: Speed | None, rounds: int, unit: str = "games/s") -> None:
    pairs = [(measure(), yardstick() if yardstick else 0) for _ in range(rounds)]
    line = f"{label:44}{statistics.median(own for own, _ in pairs):>12,.{0 if unit == 'games/s' else 1}f} {unit}"
    if yardstick:
        ratios = sorted(own / other if unit == "games/s" else other / own for own, other in pairs)
        line += f"  {statistics.median(ratios):.3f}x ({ratios[0]:.3f} to {ratios[-1]:.3f})"
    print(line, flush=True)


@dataclass(frozen=True)
class Yardsticks:
    baselines: Path | None
    released: Path | None
    last: Path | None
    open_spiel: Path | None
    folder: Path
    rounds: int

    def built(self, source: Path, *flags: str) -> Path:
        program = self.folder / source.stem
        subprocess.run(["cc", "-O3", "-march=native", *flags, "-o", program, source, "-lm"], check=True)
        return program

    def plain_c(self, name: str, games: int) -> Speed | None:
        if not self.baselines:
            return None
        command = [self.built(self.baselines / f"{name}.c"), str(games)]
        return lambda: json.loads(subprocess.check_output(command))["games_per_second"]

    def learned_c(self, name: str, players: int, games: int) -> Speed | None:
        """It learns first, so that its games are as long as a good player's."""
        if not self.baselines:
            return None
        command = [
            self.built(self.baselines / f"{name}.c", "-ffast-math"),
            str(players),
            self.folder / f"{name}.weights",
        ]
        subprocess.check_output([*command, str(LEARNING_SECONDS), "1"])
        play = partial(subprocess.check_output, [*command, "0", str(games)], text=True)
        return lambda: float(re.search(r"(\d+) games a second", play())[1])

    def first_release(self, measure: Callable[..., float], *arguments: object) -> Speed | None:
        return partial(measure, *arguments, PYTHONPATH=str(self.released.resolve())) if self.released else None

    def last_release(self, measure: Callable[..., float], *arguments: object) -> Speed | None:
        return partial(measure, *arguments, PYTHONPATH=str(self.last.resolve())) if self.last else None


def masters(beside: Yardsticks) -> None:
    tokyo, monkey = f"tokyo -p 3 {NO_CARDS} -s master", "monkey -p 2 -s master"
    for label, flags, games, yardstick in (
        ("Tokyo, three masters, no cards", tokyo, 6000, beside.learned_c("tokyo_learn", 3, 2000)),
        ("Monkey, two masters", monkey, 50_000, beside.learned_c("monkey_learn", 2, 15_000)),
        ("Tokyo, four masters", "tokyo -p 4 -s master", 1500, None),
    ):
        compare(label, partial(playtest_speed, flags, games), yardstick, beside.rounds)


def seconds_to_know(flags: str, games: int, figure: str, **environment: str) -> float:
    """The whole command's time, scaled from the first seat's margin to one of 0.5 in 100. The games suit that."""
    run_summary(f"tokyo -p 4 {flags} -n 10", **environment)  # compiles
    started = time.perf_counter()
    seat = run_summary(f"tokyo -p 4 {flags} -n {games} --threads 1", **environment)["seats"][0]
    return (time.perf_counter() - started) * ((seat[f"{figure}high"] - seat[f"{figure}low"]) / 0.01) ** 2


def answer(beside: Yardsticks) -> None:
    own = partial(seconds_to_know, "-s master --adjust", 10_000, "adjusted_")
    yardsticks = {
        "first": beside.first_release(seconds_to_know, "-s expert", 51_000, ""),
        "last": beside.last_release(seconds_to_know, *own.args),
    }
    for name, yardstick in [each for each in yardsticks.items() if each[1]] or [("no", None)]:
        compare(f"Tokyo's first seat, beside {name} release", own, yardstick, min(beside.rounds, 3), "s")


def engine(beside: Yardsticks) -> None:
    yardsticks = (
        beside.plain_c("tokyo", 2_000_000),
        beside.first_release(playtest_speed, *LINE_UPS["Tokyo, four balanced, full deck"]),
        beside.plain_c("monkey", 200_000),
        None,
    )
    for (label, line_up), yardstick in zip(LINE_UPS.items(), yardsticks, strict=True):
        for kernel, link in KERNELS.items():
            compare(
                f"{label}, {kernel}", partial(playtest_speed, *line_up, PLAYTEST_LINK=link), yardstick, beside.rounds
            )


def plug_ins(beside: Yardsticks) -> None:
    """Each against the same strategy built in, with both kernels linked."""
    linked = partial(playtest_speed, PLAYTEST_LINK="always")
    for label, flags, (built_in, games) in (
        ("A plug-in brawler", f"{BRAWLERS} '{OWN_FILES}/brawler.py'", LINE_UPS["Tokyo, two brawlers, no cards"]),
        (
            "A plug-in random player",
            f"monkey -s '{OWN_FILES}/random_player.py'",
            LINE_UPS["Monkey, two random players"],
        ),
    ):
        compare(label, partial(linked, flags, games), partial(linked, built_in, games), beside.rounds)


def training_speed(game: str, threads: int, seconds: float = 15) -> float:
    return run_summary(f"{game} --minutes {seconds / 60} --threads {threads}", "train")["games"] / seconds


def threads(beside: Yardsticks) -> None:
    """Two against one."""
    flags, games = LINE_UPS["Tokyo, two brawlers, no cards"]
    two, one = partial(playtest_speed, flags, 2 * games, 2), partial(playtest_speed, flags, games)
    compare("Playing on two threads", two, one, beside.rounds)
    for game in ("tokyo", "monkey"):
        compare(
            f"Training for {game} on two threads", *(partial(training_speed, game, n) for n in (2, 1)), beside.rounds
        )


def own_game(beside: Yardsticks) -> None:
    """Training a designer's game on two threads against one."""
    two, one = (partial(training_speed, "boomtown -p 2", threads) for threads in (2, 1))
    compare("Training for boomtown on two threads", two, one, beside.rounds)


def report_seconds(flags: str, **environment: str) -> float:
    started = time.perf_counter()
    run_summary(flags, "report", **environment)
    return time.perf_counter() - started


def report(beside: Yardsticks) -> None:
    """Each side starts from an empty cache, and then goes again."""
    own, last = (
        each and partial(each, PLAYTEST_CACHE=str(beside.folder / name))
        for name, each in (("own", partial(report_seconds, "")), ("last", beside.last_release(report_seconds, "")))
    )
    for label in ("The first default report", "A later one"):
        compare(label, own, last, 1, "s")


def run_parts(parts: Sequence[Callable[[Yardsticks], None]], description: str) -> None:
    by_name = {each.__name__: each for each in parts}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(by_name))
    for flag in ("--baselines", "--released", "--last", "--open-spiel"):
        parser.add_argument(flag, type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(by_name):
        sys.exit(f"There is no part {unknown.pop()}: choose from {', '.join(by_name)}.")
    with tempfile.TemporaryDirectory() as folder:
        beside = Yardsticks(asked.baselines, asked.released, asked.last, asked.open_spiel, Path(folder), asked.rounds)
        for name in asked.parts or by_name:
            by_name[name](beside)


if __name__ == "__main__":
    run_parts((masters, answer, engine, plug_ins, threads, own_game, report), __doc__)
