"""A designer's games beside programs that others wrote for the same games. Run it on an idle machine.

    python benchmarks/peers.py [--baselines FOLDER] [--open-spiel PYTHON] [--rounds N] [rules] [learning] [rollouts]

The folder holds the C yardsticks, and that Python has the package open_spiel.
"""

import contextlib
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from any_game import KIT_GAMES, path_of
from common import run_summary
from speed import KERNELS, Yardsticks, compare, playtest_speed, run_parts

HERE = Path(__file__).resolve().parent
BOOMTOWNS_CARDS = ["Ingot", "Strongbox", "Plot", "Homestead", "Ranch", "Railhead", "Stampede"]
MONEY_BOTS = {  # what the money bot must call each thing in these games
    "boomtown": {
        '["Shilling", "Crown", "Croft", "Manor", "Shire", "Forge", "Hag"]': repr(BOOMTOWNS_CARDS),
        "card.coins": "card.money",
        "card.draw": "card.draws",
    },
    str(KIT_GAMES / "drafts" / "realm.py"): {'word("buy")': 'word("buy with {}")'},
}
OPEN_SPIELS = {"noughts": "tic_tac_toe", "four_by_seven": "connect_four", "kuhn": "kuhn_poker", "liar": "liars_dice"}
ROLLOUTS = """
import sys, time, pyspiel
game, games = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
# A search of one simulation does nothing but have its evaluator play the first position out, in C++.
bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 1.0, 1, 100, False, 1, False)
state = game.new_initial_state()
while state.is_chance_node():  # a search cannot start before the deal, so OpenSpiel is spared that
    state.apply_action(state.legal_actions()[0])
started = time.perf_counter()
bot.mcts_search(state)
print(games / (time.perf_counter() - started))
"""
GOAL, SECONDS_TRIED = 75, (2, 3, 4, 5, 6, 8, 12, 14, 16, 20, 24, 32, 48, 64, 96)


def first_number(*command: object) -> float:
    return float(subprocess.check_output(list(map(str, command))).split()[0])


def built(source: Path, beside: Yardsticks) -> Path:
    return beside.built(source, "-ffast-math", f"-I{beside.baselines}")


def rules(beside: Yardsticks) -> None:
    program = beside.baselines and built(HERE / "plug_ins" / "realm_rules.c", beside)
    for game, words in MONEY_BOTS.items():
        text, bot = path_of("realm_money").read_text(), beside.folder / "money.py"
        for old, new in words.items():
            assert old in text, old
            text = text.replace(old, new)
        bot.write_text(text)
        for kernel, link in KERNELS.items():
            own = partial(playtest_speed, f"'{game}' -p 2 -s '{bot}'", 50_000, PLAYTEST_LINK=link)
            in_c = program and partial(first_number, program, 300_000)
            compare(f"{Path(game).stem}, money bots, {kernel}", own, in_c, beside.rounds)


def seconds_to_the_goal(label: str, train: Callable[[float], tuple[float, float]]) -> float:
    """Train afresh for longer and longer. `train` returns the seconds that it took, and the wins in 100."""
    for length in SECONDS_TRIED:
        seconds, wins = train(length)
        print(f"{label}: {wins:.1f} after {seconds:.1f} s", flush=True)
        if wins >= GOAL:
            return seconds
    return float("inf")


def learning(beside: Yardsticks) -> None:
    """Realm's master against two Hags, on one thread, with nothing to compile.

    Neither side's time has its closing trials in it. Ours runs from the command's start until its last draft is saved.
    """
    realm, network = f"'{path_of('realm')}' -p 2", beside.folder / "realm.net"

    def own(length: float) -> tuple[float, float]:
        flags, started = (
            f"{realm} --minutes {length / 60} --threads 1 --seed 1 --out '{network}' --overwrite",
            time.time(),
        )
        with ThreadPoolExecutor(1) as pool:
            training, saved = pool.submit(run_summary, flags, "train"), started
            while not training.done():
                with contextlib.suppress(FileNotFoundError):
                    saved = network.with_suffix(".net.partial").stat().st_mtime
                time.sleep(0.02)
        training.result()
        seconds = saved - started
        print(f"playtest: the whole command, with its trials, takes {time.time() - started:.1f} s", flush=True)
        summary = run_summary(f"{realm} -s '{network}' -s '{path_of('realm_money')}:hags=2' -n 4000")
        return seconds, 100 * summary["strategies"][0]["win_rate"]

    def in_c(program: Path, length: float) -> tuple[float, float]:
        return length, float(
            re.search(r"two Hags ([\d.]+)", subprocess.check_output([program, str(length)], text=True))[1]
        )

    own(0.5)
    seconds = seconds_to_the_goal("playtest", own)
    if beside.baselines:
        program = built(beside.baselines / "realm.c", beside)
        print(f"It takes {seconds / seconds_to_the_goal('C', partial(in_c, program)):.1f} times as long as C.")


def rollouts(beside: Yardsticks) -> None:
    for name, theirs in OPEN_SPIELS.items():
        games = 200_000 if name == "four_by_seven" else 2_000_000
        peer = beside.open_spiel and partial(first_number, beside.open_spiel, "-c", ROLLOUTS, theirs, games // 2)
        for kernel, link in KERNELS.items():
            own = partial(playtest_speed, f"'{path_of(name)}' -s random", 2 * games, PLAYTEST_LINK=link)
            compare(f"{name}, random play, {kernel}", own, peer, beside.rounds)


if __name__ == "__main__":
    run_parts((rules, learning, rollouts), __doc__)
