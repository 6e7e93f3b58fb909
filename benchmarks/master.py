"""The master against every target: seats rotated, luck taken out, and a seed that no training has seen."""

import argparse

from common import run_summary

NO_CARDS = "--set cards=false"
CONTESTS = [  # flags, the rest of the table, games, and the least that it must win in 100
    (f"tokyo -p 2 {NO_CARDS}", "perfect", 10_000, 49.3),
    *((f"tokyo -p {players} {NO_CARDS}", "expert", 6000, least) for players, least in ((3, 43), (4, 31))),
    *((f"tokyo -p {players}", "expert", 3000, least) for players, least in enumerate((54, 41, 29, 23, 19), 2)),
    *((f"monkey -p {players}", "greedy", 60_000, least) for players, least in ((2, 67), (3, 55))),
    *((f"monkey -p {players}", "expert", 7200, least) for players, least in ((2, 51), (3, 35.5), (4, 26.5))),
]
AMONG_MASTERS = [(f"tokyo -p {players} {NO_CARDS}", 3000) for players in (2, 3, 4)]
AMONG_MASTERS += [("tokyo -p 4", 3000), ("monkey -p 2", 40_000), ("monkey -p 4", 20_000)]


def rate(entry: dict) -> str:
    return "{:5.1f} ({:.1f} to {:.1f})".format(*(100 * entry[f"adjusted{end}"] for end in ("", "_low", "_high")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["tokyo", "monkey"], metavar="GAME")
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    common, chosen = f"--adjust --seed {arguments.seed}", tuple(arguments.games)
    for flags, others, games, least in CONTESTS:
        if flags.startswith(chosen):
            own = run_summary(f"{flags} -s master -s {others} -n {games} {common}")["strategies"][0]
            print(f"{flags:30} among {others:8}{rate(own)}, for {least} needed", flush=True)
    for flags, games in AMONG_MASTERS:
        if flags.startswith(chosen):
            summary = run_summary(f"{flags} -s master -n {games} {common} --threads 1")
            figures = f"variance cut {summary['variance_cut']:.1f}, {summary['games_per_second']:,.0f} games a second"
            print(f"{flags:30} first of masters {rate(summary['seats'][0])}, {figures}", flush=True)


if __name__ == "__main__":
    main()
