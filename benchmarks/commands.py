"""The wait for every command and every call of the Python API, on a small game and a large one.

python benchmarks/commands.py [GAME ...]

Each plays a --quick number of games, so that what shows is the cost of everything else. A command is timed the first
time, when it may compile or train, and then again. BENCHMARK_CACHE may name a cache to start from.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import own_cache

GAMES = {"tollgate": ("carts", "fine"), "ferries": ("boats", "fare")}  # with an option, and a column to reprice
STUDIES = ("first-player", "cards", "combos", "choices", "plans", "figures", "pace", "tension", "skill")
BOT = """
WEIGHTS = {"place": 0.5}

def choose(view, choices, bot):
    return min(max(int(bot.weights.place * len(choices)), 0), len(choices) - 1)
"""
LOG = "players,winner,turns\n" + "".join(f"2,{1 + game % 2},20\n" for game in range(20))


def commands(game: str, option: str, column: str) -> dict[str, str]:
    """Map each command's words to the same call of the API, if there is one."""
    quick, asked = f"{game} -p 2 --quick --seed 1", "players=2, effort='quick', seed=1"
    return {
        f"show {game}": "",
        f"init {game} --overwrite": "",
        f"run {game} -p 2 -s random -n 10000": f"play('{game}', players=2, strategies='random')",
        f"replay {game} -p 2 --seed 1": "",
        f"run {game} -p 2 -s master -n 1000": f"play('{game}', players=2, strategies='master', games=1000)",
        f"play {game} -p 2 --seed 1": "",
        **{f"study {game} {name} -p 2 --quick --seed 1": f"study('{game}', '{name}', {asked})" for name in STUDIES},
        f"tournament {quick}": f"tournament('{game}', {asked})",
        f"compare {game} edited.toml -p 2 --quick --seed 1": f"compare('{game}', None, 'edited.toml', {asked})",
        f"sweep {quick} --vary {option}=8,9": f"sweep('{game}', {{'{option}': [8, 9]}}, {asked})",
        f"balance {quick}": f"balance('{game}', {asked})",
        "check targets.toml --quick --seed 1": "",
        f"calibrate {game} log.csv --quick --seed 1": f"calibrate('{game}', 'log.csv', effort='quick', seed=1)",
        f"tune {game} bot.py -p 2 --quick --seed 1 --overwrite": "",
        f"reprice {quick} --column {column}": f"reprice('{game}', column='{column}', {asked})",
        f"train {game} -p 2 --minutes 0.05": "",
        f"report {quick}": "",
    }


def timed(*arguments: str) -> tuple[str, str]:
    """Return the seconds that Python took, and the last line of any complaint."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], input="quit\n", capture_output=True, text=True, check=False)
    complaint = done.stderr.strip().rpartition("\n")[2] if done.returncode else ""
    return f"{time.perf_counter() - started:7.1f}", complaint


def time_game(game: str, option: str, column: str) -> None:
    Path("edited.toml").write_text(f'game = "{game}"\n{option} = 9\n')
    Path("targets.toml").write_text(f'game = "{game}"\n[targets]\nmax_seat_gap = 40\nplayers = [2]\n')
    Path("bot.py").write_text(BOT)
    Path("log.csv").write_text(LOG)
    for words, call in commands(game, option, column).items():
        (first, complaint), (again, _) = (timed("-m", "playtest", *shlex.split(words)) for _ in range(2))
        in_python, trouble = timed("-c", f"from playtest import reports; reports.{call}") if call else ("", "")
        print(f"{words:56}{first}{again}{in_python:7}  {(complaint or trouble)[:90]}", flush=True)


if __name__ == "__main__":
    print(f"{'seconds':56}  first  again    API")
    with own_cache(), tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or GAMES:
            time_game(name, *GAMES[name])
        os.chdir(Path(folder).parent)  # Windows cannot remove the current folder
