"""The figures for games that are written with playtest.tabletop. Run it on an idle machine.

python benchmarks/tabletop.py [speed] [compiling] [pig] [harbour] [noughts]
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from common import run_summary
from speed import compare, playtest_speed

from playtest.simulator.engine.job import Job
from playtest.simulator.engine.scripted import Sitting, advance
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import load_player

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples" / "tabletop"
LOW_LEVEL = {
    "pig": EXAMPLES.parent / "pig.py",
    **{name: HERE / "low_level" / f"{name}.py" for name in ("noughts", "harbour")},
}


def example(name: str) -> str:
    return name if name == "pig" else f"'{EXAMPLES / name}.py'"


def rate(entry: dict) -> str:
    return f"{100 * entry['win_rate']:.1f} ({100 * entry['low']:.1f} to {100 * entry['high']:.1f})"


def speed() -> None:
    for name, low_level in LOW_LEVEL.items():
        own, other = (
            partial(playtest_speed, f"{game} -s random", 1_000_000) for game in (example(name), f"'{low_level}'")
        )
        compare(f"{name}, against the low-level kit", own, other, 7)


def compiling() -> None:
    """With nothing cached, so the audit is included."""
    for path in sorted(EXAMPLES.glob("*.py")):
        with tempfile.TemporaryDirectory() as cache:
            started = time.perf_counter()
            run_summary(f"'{path}' -s random -n 10", PLAYTEST_CACHE=cache)
            print(f"{path.stem}: the first run takes {time.perf_counter() - started:.1f} s", flush=True)


def pig() -> None:
    optimal = HERE / "plug_ins" / "optimal_pig.py"
    against, alone = (
        run_summary(f"{example('pig')} -s master {rival} -n 400k --seed 9") for rival in (f"-s '{optimal}'", "")
    )
    print(f"Pig: {rate(against['strategies'][0])} against optimal play; the first seat wins {rate(alone['seats'][0])}")


def harbour() -> None:
    pairs = [("casual", "random"), ("search", "random"), ("master", "casual"), ("master", "search")]
    for players in (2, 4):
        for better, worse in pairs:
            summary = run_summary(f"{example('harbour')} -p {players} -s {better} -s {worse} -n 4000 --seed 9")
            print(
                f"Harbour, {players} players: {better} against {worse} wins {rate(summary['strategies'][0])}",
                flush=True,
            )
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder, "planted.csv")
        deck.write_text((EXAMPLES / "harbour.csv").read_text() + "Gold Mine,2,1,6,trade,2\n")
        for row in run_summary(f"{example('harbour')} cards --deck '{deck}' --seed 9", "study")["table"][:2]:
            print(f"With Gold Mine planted: {row['name']} is worth {rate({**row, 'win_rate': row['estimate']})}")


def _every_game(job: Job, person: int, answers: tuple[int, ...] = ()) -> list[int]:
    """The winner after each way in which one seat can play."""
    progress = advance(Sitting(job, [person], answers))
    if not progress.question:
        return [int(progress.row["winner"])]
    choices = range(len(progress.question.prompt.choices))
    return [winner for choice in choices for winner in _every_game(job, person, (*progress.answers, choice))]


def noughts() -> None:
    rules = load_rules(str(EXAMPLES / "noughts.py"))
    master = load_player(rules.game, "master")
    for person in (0, 1):
        winners = [each for seed in range(5) for each in _every_game(Job(rules, (master,) * 2, seed, True), person)]
        print(
            f"Noughts, master in seat {1 - person}: loses {winners.count(person)} of {len(winners)} lines", flush=True
        )


if __name__ == "__main__":
    parts = {each.__name__: each for each in (speed, compiling, pig, harbour, noughts)}
    for name in sys.argv[1:] or parts:
        parts[name]()
