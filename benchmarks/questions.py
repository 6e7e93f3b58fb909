"""Whether the studies of a designer's game find what is known to be there, and how long they take on two cores.

python benchmarks/questions.py [report] [reprice] [plans] [nope] [equal] [a game with planted cards ...]

`report` and `reprice` each start from an empty cache. The rest share one, which BENCHMARK_CACHE may name.
"""

import functools
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from any_game import path_of, show
from common import own_cache, run_summary

from playtest import reports
from playtest.reports.decks.card_record import NEEDED, STAPLE, STRONG, TOO_CHEAP, TOO_DEAR, USELESS, WEAK, WORTHLESS

REALM = str(path_of("realm"))
PLANTED = {
    "boomtown": ("Mother Lode,10,money,3,5,,,,,,", "Tumbleweed,10,land,4,,,,,,,"),
    "orchard": ("Palace,2,1,wood,12,", "Folly,2,3,wood,0,"),
    "skirmish": ("Dragon,2,2,6,6,,", "Straw Man,2,5,0,1,,"),
    "tollgate": ("Gold,3,14,1,", "Rubbish,4,0,1,x"),
    "wildfire": ("Lull,2,2,2,0", "Gale,1,2,2,3"),
    "banquet": ("Feast,4,9,,,,,", "Crumbs,6,0,,,,,"),
}
"""Each game gets a strong card and a useless one, as further rows of its sheet."""
EQUAL = {"tollgate": "5,3,2,x", "orchard": "2,2,wood,3,"}
BAD = (TOO_DEAR, WORTHLESS, USELESS, WEAK)
FLAGS = (*BAD, TOO_CHEAP, NEEDED, STRONG)
EQUAL_RUNS = 100


def worth(row) -> str:
    return f"{row['name']} {100 * row['estimate']:+.1f} ({100 * row['low']:+.1f} to {100 * row['high']:+.1f})"


def from_nothing(verb: str, flags: str) -> dict:
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        result = run_summary(f"{REALM} -p 2 --seed 1 {flags}", verb, PLAYTEST_CACHE=cache)
    show("realm", f"{verb} took {time.perf_counter() - started:.0f} s; check passed: {result['bot_check']['passed']}")
    return result


def report() -> None:
    result = from_nothing("report", "")
    show("realm", "; ".join(f"{worth(row)}, {row['verdict']}" for row in result["tables"]["cards"]))
    print(*result["findings"], sep="\n")


def reprice() -> None:
    result = from_nothing("reprice", "")
    for row in result["table"]:
        show("realm", f"{row['cost']} to {row['new_cost']}: from {100 * row['old_estimate']:+.1f} to {worth(row)}")
    print(*result["findings"], sep="\n")


def plans() -> None:
    table = reports.study(REALM, "plans", strategies=["master", str(path_of("realm_money"))], seed=1)
    for row in table.to_dict("records"):
        show("realm", f"{worth(row)} against {Path(row['against']).name}: {row['plan']}")


def nope() -> None:
    table = reports.study(str(path_of("nope")), "cards", seed=1)
    show(
        "nope", f"the cards average {100 * table['estimate'].mean():+.2f}; {table['verdict'].value_counts().to_dict()}"
    )


def with_deck(name: str, text: str, seeds: range, **asked) -> list[pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        (deck := Path(folder) / "deck.csv").write_text(text, "utf-8")
        return [reports.study(name, "cards", deck=str(deck), seed=seed, **asked) for seed in seeds]


def planted(name: str) -> None:
    strong, useless = (row.partition(",")[0] for row in PLANTED[name])
    text = path_of(name).with_suffix(".csv").read_text("utf-8") + "\n".join(PLANTED[name]) + "\n"
    for table in with_deck(name, text, range(1, 4)):
        top = table[table["verdict"] != STAPLE].sort_values("estimate").iloc[-1]  # as on the page
        found = table.set_index("name", drop=False).loc[useless]
        is_right = top["name"] == strong and found["verdict"] in BAD
        found_text = f"top {worth(top)}, {top['verdict']}; {worth(found)}, {found['verdict']}"
        show(name, f"{'right' if is_right else 'WRONG'}: {found_text}")


def equal() -> None:
    for name, cells in EQUAL.items():
        header = path_of(name).with_suffix(".csv").read_text("utf-8").splitlines()[0]
        text = "\n".join([header, *(f"Card {number},{cells}" for number in range(10))]) + "\n"
        tables = with_deck(name, text, range(EQUAL_RUNS), games=1000)
        flagged = sum(table["verdict"].isin(FLAGS).any() for table in tables)
        apart = sum(((table["low"] > 0) | (table["high"] < 0)).any() for table in tables)
        show(
            name, f"of {EQUAL_RUNS} runs on equal cards, {flagged} raise a flag; in {apart} some interval leaves out 0"
        )


PARTS = {each.__name__: each for each in (report, reprice, plans, nope, equal)}
PARTS |= {name: functools.partial(planted, name) for name in PLANTED}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with own_cache():
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
