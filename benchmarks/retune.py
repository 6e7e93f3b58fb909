"""Remakes the shipped weights from their starting values, with `playtest tune`. All take 25 minutes on two cores.

python benchmarks/retune.py [GAME [STRATEGY]]
"""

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
    "tokyo expert -p 3-5 -s balanced --only !worth_* --only !duel_* --only !*frailty --only !toughness"
    " --only !padding --only !next_safety --generations 60 -n 4200",
    "tokyo expert -p 2 --vary cards=true,false -s perfect -s balanced --only duel_* --only *frailty"
    " --only toughness --only padding --only next_safety --generations 50 -n 2400",
    "monkey planner -p 2,3 -s greedy --generations 40 -n 12000",
    "monkey planner -p 2-4 -s greedy -s planner --generations 50 -n 24000",
    "monkey expert -p 2 -s planner --generations 16 -n 800",
)


def main() -> None:
    wanted = " ".join(sys.argv[1:])
    stages = {seed: stage for seed, stage in enumerate(STAGES, start=1) if stage.startswith(wanted)}
    for game, strategy, *_ in map(str.split, stages.values()):
        (STRATEGIES / game / f"{strategy}.toml").unlink(missing_ok=True)
    for seed, stage in stages.items():
        game, strategy, *flags = shlex.split(stage)
        out = STRATEGIES / game / f"{strategy}.toml"
        command = ["tune", game, strategy, *flags, "--seed", str(seed), "--out", str(out), "--overwrite"]
        subprocess.run([sys.executable, "-m", "playtest", *command], check=True)


if __name__ == "__main__":
    main()
