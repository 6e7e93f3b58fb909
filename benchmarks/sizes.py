"""How the time of a designer's game grows with its cards and its State, and how soon a limit is refused.

python benchmarks/sizes.py [growth] [limits]

Each game does a fixed amount for every card or entry in each turn, so ten times the size is ten times the job.
"""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import learned_trainer, load_player

FRAME = """
from collections import Counter
from playtest.tabletop import *
game = Game("sized", options={{"size": 2}})
game.cards("cards.csv", n=int)
@game.state
class State:
    deck: Hidden[Pile]
    spent: Pile
    hand: Private[Pile]
    owner: dict[tuple[int, int], Seat]
    marked: set[int]
    wounds: PerCard[int]
    total: int
def down(n):
    return 1 + down(n - 1) if n else 0
@game.turn
def turn(s, me):
    choose(s, me, "go")
    {rule}
    if s.turn == 6:
        win(s, me)
"""
GROWING = {
    "cards shuffled, dealt and counted": (
        "s.deck.shuffle(); s.deck.draw_to(s.hand[me], 2); s.deck.move_all_to(s.spent);"
        " s.total = len(s.spent.kinds()); s.spent.move_all_to(s.deck)"
    ),
    "counters on cards": "s.deck.move_all_to(s.spent); s.wounds.update(s.spent)",
    "a dictionary of pairs": "s.owner.update({(n, n % 3): me for n in range(s.rules.size) if (n, 0) not in s.owner})",
    "a set, sorted": "s.marked = {n * 7919 % 10007 + me for n in range(s.rules.size)}; s.total = sorted(s.marked)[0]",
}
PAST_A_LIMIT = {
    "2,001 cards": ("pass", 2001),
    "a million cards": ("pass", 1_000_000),
    "a collection of 5,000": ("s.marked = set(range(5000))", 5),
    "a collection that doubles": ("while True: s.marked |= {n + len(s.marked) for n in s.marked | {0}}", 5),
    "a function that calls itself 201 deep": ("s.total = down(201)", 5),
    "a function that calls itself for ever": ("s.total = down(-1)", 5),
    "33 figures": ("; ".join(f"record(s, 'figure {chr(97 + n % 26)}{n}', 1)" for n in range(33)), 5),
    "a huge figure": ("record(s, 'big', 10**9)", 5),
}
SIZES, MEMORY, SECONDS = (130, 1300), 4 << 30, 60


def write_sheet(path: Path, cards: int) -> Path:
    path.write_text("name,n\n" + "".join(f"Card {n},{n}\n" for n in range(cards)))
    return path


def write_game(folder: Path, rule: str, cards: int) -> Path:
    write_sheet(folder / "cards.csv", cards)
    (folder / "sized.py").write_text(FRAME.format(rule=rule))
    return folder / "sized.py"


def seconds_a_game(job: Job) -> float:
    engine, times = Engine(job), []
    for _ in range(7):
        started = time.process_time()
        engine.play(0, engine.new_rows(40))
        times.append((time.process_time() - started) / 40)
    return min(times)


def growth(folder: Path) -> None:
    for name, rule in GROWING.items():
        game, seconds = load_rules(str(write_game(folder, rule, 20))).game, {"random": [], "master": []}
        trainer = learned_trainer(game)
        for size in SIZES:
            rules = load_rules(game, deck=write_sheet(folder / "more.csv", size if "card" in name else 20), size=size)
            for bot, player in (
                ("random", load_player(game, "random")),
                ("master", trainer.playing(trainer.untrained(0))),
            ):
                seconds[bot].append(seconds_a_game(Job(rules, (player,) * 2, 1)))
        ratios = ", ".join(f"{large / small:.1f} times as long for {bot}" for bot, (small, large) in seconds.items())
        print(f"{name}: ten times the size takes {ratios}", flush=True)


def limits(folder: Path) -> None:
    for name, (rule, cards) in PAST_A_LIMIT.items():
        command = [sys.executable, "-m", "playtest", "run", write_game(folder, rule, cards), "-s", "random", "-n", "9"]
        started = time.perf_counter()
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            timeout=SECONDS,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
        )
        message = done.stderr.strip().splitlines()[-1].replace(f"{folder}/", "")
        print(f"{name}: status {done.returncode} after {time.perf_counter() - started:.1f} s. {message}", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as workplace:
        for part in sys.argv[1:] or ("growth", "limits"):
            {"growth": growth, "limits": limits}[part](Path(workplace))
