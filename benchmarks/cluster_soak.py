"""Short runs on a local cluster while every core is busy, counting those that abort.

python benchmarks/cluster_soak.py [RUNS]
"""

import os
import subprocess
import sys

from common import run_summary

# Long enough for chunks to be waited for, as they are in a real run.
FLAGS = "monkey -n 200000 --seed 1"


def aborts(expected: dict) -> bool:
    try:
        summary = run_summary(f"{FLAGS} --cluster local --threads 2")
    except subprocess.CalledProcessError:
        return True
    if summary["seats"] != expected["seats"]:
        sys.exit("The cluster's result differs from the threads'.")
    return False


def main(runs: int) -> None:
    expected = run_summary(FLAGS)
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count() or 1)]
    aborted = 0
    try:
        for number in range(1, runs + 1):
            aborted += aborts(expected)
            print(f"{aborted} of {number} runs aborted", flush=True)
    finally:
        for process in load:
            process.kill()
            process.wait()
    sys.exit(1 if aborted else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
