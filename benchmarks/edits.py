"""The wait from an edit to an answer, in Realm as a designer first writes it. Run it on an idle machine.

python benchmarks/edits.py [rules] [costs]

Each starts from a cache that has met the game before the edit. BENCHMARK_CACHE may name one.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from any_game import KIT_GAMES
from common import own_cache, run_summary

EDITS = {  # each has one for the replay and another for the run, so that neither finds the other's work
    "a number": [("15 - len(left) >= 3", "15 - len(left) >= 4"), ("most=4", "most=3")],
    "the turn": [("if c.cost <= t.coins", "if c.cost < t.coins + 1"), ("while t.buys:", "while t.buys > 0:")],
    "a helper that much else calls": [
        ("    if card:\n", "    if card and seat >= 0:\n"),
        ("range(n):\n        if", "range(n + 0):\n        if"),
    ],
}
COSTS = {"Forge": (4, 5), "Hag": (5, 8)}  # the first hardly changes how to play, and the second changes it most
COMMANDS = {"replay": "--seed 1", "run": "-s random -n 1000 --threads 1"}


def seconds_for(verb: str, game: Path, flags: str) -> float:
    started = time.perf_counter()
    run_summary(f"'{game}' {flags}", verb)
    return time.perf_counter() - started


def edit(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    assert old in text, old
    file.write_text(text.replace(old, new))


def rules(game: Path) -> None:
    for verb, flags in COMMANDS.items():
        seconds_for(verb, game, flags)
        print(f"{verb} with no edit: {seconds_for(verb, game, flags):.1f} s", flush=True)
    for label, changes in EDITS.items():
        for (verb, flags), change in zip(COMMANDS.items(), changes, strict=True):
            edit(game, *change)
            print(f"{verb} after an edit to {label}: {seconds_for(verb, game, flags):.1f} s", flush=True)


def costs(game: Path) -> None:
    """The masters have learned the printed deck already. Each edited one is new to them."""
    sheet = game.with_suffix(".csv")
    print(f"compare from nothing: {seconds_for('compare', game, f'{sheet} -p 2 --seed 1'):.0f} s", flush=True)
    for card, (old, new) in COSTS.items():
        edited = Path(shutil.copy(sheet, sheet.with_stem(card)))
        row = next(line for line in sheet.read_text().splitlines() if line.startswith(card))
        edit(edited, row, row.replace(f"action,{old},", f"action,{new},"))
        assert edited.read_text() != sheet.read_text()
        seconds = seconds_for("compare", game, f"{edited} -p 2 --seed 1")
        print(f"compare after the {card}'s cost goes from {old} to {new}: {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    with own_cache(), tempfile.TemporaryDirectory() as folder:
        for part in (each for each in (rules, costs) if each.__name__ in sys.argv or not sys.argv[1:]):
            for file in (KIT_GAMES / "drafts").glob("realm.*"):
                shutil.copy(file, folder)
            part(Path(folder) / "realm.py")
