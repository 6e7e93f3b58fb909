"""Measure the skill, the length and the tension of every game that ships, and store them for reports to compare with.

python benchmarks/yardsticks.py [a game ...]

Each is played by its master, at its usual number of players. The figures of the games that are not named are kept.
"""

import json
import sys
import warnings

from common import own_cache

from playtest import reports
from playtest.reports.measure.yardsticks import FILE
from playtest.simulator.model.registry import find_game

KINDS = {
    "monkey": "shedding tiles",
    "tokyo": "a dice brawl",
    "banquet": "drafting",
    "boomtown": "a deck-builder",
    "culprit": "deduction",
    "delve": "pushing your luck with cards",
    "ferries": "routes on a map",
    "gavel": "an auction",
    "orchard": "worker placement",
    "pig": "pushing your luck with a die",
    "skirmish": "a duel of troops",
    "tollgate": "bluffing",
    "trumps": "trick-taking",
    "wildfire": "co-operative",
}


def figure(row) -> list:
    return [*(round(float(row[name]), 4) for name in ("estimate", "low", "high")), int(row["games"])]


def measured(name: str) -> dict:
    game = find_game(name)
    skill, pace, tension = (
        reports.study(name, study, players=game.default_players, seed=1) for study in ("skill", "pace", "tension")
    )
    rivals = ", ".join(f"{each['name']} {100 * each['estimate']:+.1f}" for each in skill.attrs["bot_check"]["rivals"])
    print(f"{name}: {rivals}", flush=True)
    if not skill.attrs["bot_check"]["passed"]:
        sys.exit(f"The master of {name} failed its check, so it cannot be a yardstick.")
    return {
        "title": game.title,
        "kind": KINDS[name],
        "players": game.default_players,
        "skill": [figure(row) for row in skill.attrs["tables"]["skill-scale"] if "(this game)" in row["game"]],
        "minutes": figure(pace.query("figure == 'median_minutes' and strategy == 'master'").iloc[0]),
        "decided": None if game.objective.is_cooperative else figure(tension.query("figure == 'decided'").iloc[0]),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    stored = {each["title"]: each for each in json.loads(FILE.read_text("utf-8"))}
    with own_cache():
        for game_name in sys.argv[1:] or KINDS:
            found = measured(game_name)
            stored[found["title"]] = found
            lines = ",\n".join(json.dumps(stored[title]) for title in sorted(stored))
            FILE.write_text(f"[\n{lines}\n]\n", "utf-8")
