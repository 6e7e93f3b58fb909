"""Games a second on one thread, beside another checkout of playtest. Run it on an idle machine.

python benchmarks/versions.py OTHER_CHECKOUT [--rounds N]
"""

import argparse
from functools import partial
from pathlib import Path

from speed import LINE_UPS, compare, playtest_speed

MORE = {"Monkey, two casual players": ("monkey -s casual", 200_000), "Monkey, two experts": ("monkey -s expert", 200)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    checkouts = Path(__file__).resolve().parents[1], arguments.other.resolve()
    for label, (flags, games) in {**LINE_UPS, **MORE}.items():
        own, other = (partial(playtest_speed, f"{flags} --seed 1", games, PYTHONPATH=str(each)) for each in checkouts)
        compare(label, own, other, arguments.rounds)


if __name__ == "__main__":
    main()
