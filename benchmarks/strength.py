"""Each rung of both ladders against the one below, with seats rotated and a seed that no tuning has seen."""

import argparse

from common import run_summary

from playtest.simulator import load_rules
from playtest.strategies.tokyo.solver import seat_chances

DUEL = "tokyo -p 2 --set cards=false"
CONTESTS = [  # flags, one player, the rest of the table, games
    (DUEL, "balanced", "perfect", 200_000),
    (DUEL, "expert", "perfect", 200_000),
    ("tokyo -p 4", "brawler", "random", 100_000),
    ("tokyo -p 4", "balanced", "brawler", 100_000),
    *((f"tokyo -p {players}", "expert", "balanced", 48_000) for players in (2, 4, 6)),
    ("monkey -p 2", "expert", "greedy", 20_000),
    *(
        (f"monkey -p {players}", *pair)
        for players in (2, 3, 4)
        for pair in (("greedy", "random", 120_000), ("planner", "greedy", 120_000), ("expert", "planner", 18_000))
    ),
]


def run(flags: str, games: int, seed: int) -> dict:
    return run_summary(f"{flags} -n {games} --seed {seed}")


def show(label: str, rate: dict) -> None:
    print(f"{label:66}{100 * rate['win_rate']:6.1f} ({100 * rate['low']:.1f} to {100 * rate['high']:.1f})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    seed = parser.parse_args().seed
    print("The solver's value for the first player:", seat_chances(load_rules("tokyo", players=2, cards=False)))
    show("the first of two perfect players", run(f"{DUEL} -s perfect", 200_000, seed)["seats"][0])
    for flags, one, others, games in CONTESTS:
        show(f"{flags}: {one} among {others}", run(f"{flags} -s {one} -s {others}", games, seed)["strategies"][0])


if __name__ == "__main__":
    main()
