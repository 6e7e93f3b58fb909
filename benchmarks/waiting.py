"""The waits that a designer feels, from an empty cache; and time and memory at 10 and 100 million games."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time

import psutil

BRAWLERS = "run tokyo -p 2 --set cards=false -s brawler"
COMMANDS = {
    "--help": "--help",
    "first run of Monkey": "run monkey -n 1000",
    "first run of Tokyo": "run tokyo -n 1000",
    "second small run of Monkey": "run monkey -n 1000",
    "second small run of Tokyo": "run tokyo -n 1000",
    "compiling and running the solver": "run tokyo -p 2 --set cards=false -s perfect -n 10",
    "solving other rules of that size": "run tokyo -p 2 --set cards=false --set enter_points=2 -s perfect -n 10",
    "report --quick, compiling the rest": "report --quick",
    "report --quick": "report --quick",
    "report": "report",
    "init": "init tokyo --set jets.cost=3",
    "compare after editing a card": "compare tokyo rules.toml",
    "10 million games": f"{BRAWLERS} -n 10M",
    "100 million games": f"{BRAWLERS} -n 100M",
}


def start(words: str, folder: str) -> psutil.Popen:
    environment = {**os.environ, "PLAYTEST_CACHE": os.path.join(folder, "cache")}
    command = [sys.executable, "-m", "playtest", *shlex.split(words)]
    return psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def time_and_memory(words: str, folder: str) -> tuple[float, float]:
    started, run, peak = time.perf_counter(), start(words, folder), 0
    while run.poll() is None:
        peak = max(peak, run.memory_info().rss)
        time.sleep(0.02)
    if run.returncode:
        sys.exit(f"playtest {words} failed")
    return time.perf_counter() - started, peak / 1e6


def interruption(folder: str) -> float:
    run = start("run monkey -p 8 -s expert -n 1M", folder)
    time.sleep(5)
    started = time.perf_counter()
    run.send_signal(signal.SIGINT)
    run.wait()
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for label, words in COMMANDS.items():
            seconds, megabytes = time_and_memory(words, folder)
            print(f"{label:40}{seconds:8.2f} s{megabytes:7.0f} MB", flush=True)
        if os.name != "nt":
            print(f"{'Ctrl-C with eight experts':40}{interruption(folder):8.2f} s")


if __name__ == "__main__":
    main()
