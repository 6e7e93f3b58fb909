"""Remakes every shipped weights file from the starting values, with `playtest tune`. About 20 minutes on two cores."""

import shlex
import subprocess
import sys
from pathlib import Path

STRATEGIES = Path(__file__).resolve().parents[1] / "playtest" / "strategies"

# Each stage starts from the file that the stages before it left.
STAGES = (
    "tokyo balanced -p 2-5 --vary cards=true,false --only !worth_* --generations 100 -n 12000",
    "tokyo balanced -p 2 --vary cards=true,false -s perfect -s balanced --only duel_* --generations 50 -n 9000",
    "tokyo balanced -p 2,4 --only worth_* --only *thrift --only sweep_reserve --generations 40 -n 24000",
    "tokyo expert -p 3-5 -s balanced --only !worth_* --only !duel_* --generations 50 -n 1800",
    "tokyo expert -p 2 --vary cards=true,false -s perfect -s balanced --only duel_* --only *frailty"
    " --only toughness --only padding --only next_safety --generations 50 -n 2400",
    "monkey planner -p 2,3 -s greedy --generations 40 -n 12000",
    "monkey planner -p 2-4 -s greedy -s planner --generations 50 -n 24000",
    "monkey expert -p 2 -s planner --generations 16 -n 800",
)


def main() -> None:
    for file in STRATEGIES.glob("*/*.toml"):
        file.unlink()
    for seed, stage in enumerate(STAGES, start=1):
        game, strategy, *flags = shlex.split(stage)
        out = STRATEGIES / game / f"{strategy}.toml"
        command = ["tune", game, strategy, *flags, "--seed", str(seed), "--out", str(out), "--overwrite"]
        subprocess.run([sys.executable, "-m", "playtest", *command], check=True)


if __name__ == "__main__":
    main()
