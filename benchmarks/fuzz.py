"""The tests' random inputs, for as long as you like and from fresh seeds. It prints each one that finds a fault.

python benchmarks/fuzz.py rules --minutes 60
python benchmarks/fuzz.py sheets logs words --minutes 60
"""

import argparse
import itertools
import os
import secrets
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import random_rules
import random_sheets

RULES_IN_A_GAME = 12


def rules(seed):
    """Every third game is compiled. The others run their translation as Python, which tries far more in the time."""
    bodies = random_rules.compiling_rules(range(seed * RULES_IN_A_GAME, (seed + 1) * RULES_IN_A_GAME))
    return len(bodies), random_rules.differences(bodies, compiled=seed % 3 == 0)[0]


def reader(trial, seed):
    return 1, random_sheets.faults(trial, [seed])


READERS = {"sheets": random_sheets.sheets, "logs": random_sheets.logs, "words": random_sheets.card_words}
TRIALS = {"rules": rules, **{name: partial(reader, trial) for name, trial in READERS.items()}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=TRIALS)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="the first")
    asked = parser.parse_args()
    end, tried, faults = time.monotonic() + 60 * asked.minutes, dict.fromkeys(asked.kinds, 0), 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["PLAYTEST_CACHE"] = folder
        for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(asked.seed)):
            for kind in asked.kinds:
                try:
                    count, wrong = TRIALS[kind](seed)
                except Exception as error:
                    count, wrong = 1, [repr(error)]
                tried[kind], faults = tried[kind] + count, faults + len(wrong)
                for each in wrong:
                    print(f"--- {kind}, seed {seed}\n{each}", flush=True)
        os.chdir(Path(folder).parent)
    print(f"{faults} faults in", ", ".join(f"{count:,} of {kind}" for kind, count in tried.items()))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
