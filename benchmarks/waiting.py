"""The waits that a designer feels, from an empty cache, each with the most memory that it took."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time

import psutil

_OUTPUT = "output.txt"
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
    "10 million games": f"{BRAWLERS} -n 10M",
    "100 million games": f"{BRAWLERS} -n 100M",
    "half a minute of training": "train tokyo --minutes 0.5 --out short.net",
    "two minutes of training": "train tokyo --minutes 2 --out long.net",
}


def start(words: str, folder: str) -> psutil.Popen:
    environment = {**os.environ, "PLAYTEST_CACHE": os.path.join(folder, "cache")}
    command = [sys.executable, "-m", "playtest", *shlex.split(words)]
    with open(os.path.join(folder, _OUTPUT), "wb") as output:
        return psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.DEVNULL)


def measure(label: str, words: str, folder: str) -> None:
    started, run, peak, first_output = time.perf_counter(), start(words, folder), 0, 0.0
    while run.poll() is None:
        with contextlib.suppress(psutil.Error):  # one may just have ended
            peak = max(peak, sum(each.memory_info().rss for each in (run, *run.children())))
        if not os.path.getsize(os.path.join(folder, _OUTPUT)):
            first_output = time.perf_counter() - started
        time.sleep(0.05)
    if run.returncode:
        sys.exit(f"playtest {words} failed")
    seconds = time.perf_counter() - started
    print(f"{label:40}{seconds:8.1f} s{peak / 1e6:7.0f} MB; first output at {first_output:.0f} s", flush=True)


def interruption(folder: str) -> float:
    run = start("run monkey -p 8 -s expert -n 1M", folder)
    time.sleep(5)
    started = time.perf_counter()
    run.send_signal(signal.SIGINT)
    run.wait()
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure("the first report", "report", folder)
    with tempfile.TemporaryDirectory() as folder:
        for label, words in COMMANDS.items():
            measure(label, words, folder)
        if os.name != "nt":
            print(f"{'Ctrl-C with eight experts':40}{interruption(folder):8.2f} s")


if __name__ == "__main__":
    main()
