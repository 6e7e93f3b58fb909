"""A pile that still lies as it was unpacked is read by runs of copies, which must never show."""

from pathlib import Path

import numpy as np
import pytest
from support import job_for, rows_of
from tabletop_games import game_from

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import PlaytestWarning

SHEET = "name,copies,cost\nAsh,3,1\nBirch,1,4\nCedar,0,9\nDeal,20,2\nElm,2,4\n"
CARDS = "game.cards('wood.csv', cost=int)"
READINGS = {
    "sum(c.cost for c in s.shop)": 3 + 4 + 2 * 19 + 4 * 2 - 1,
    "Counter(c.cost for c in s.shop)[4]": 3,
    "len([c for c in s.shop if c.cost == 2])": 19,
    "[c.cost for c in reversed(s.shop)][21]": 4,
    "s.shop.index([c for c in reversed(s.shop) if c.cost < 3][1])": 20,
    "s.shop.index({c.cost: c for c in s.shop}[2])": 21,
    "s.shop.index({c.cost: c for c in reversed(s.shop)}[2])": 3,
    "s.shop.index(next(c for c in reversed(s.shop) if c.name == 'Deal'))": 21,
    "s.shop.index(max(s.shop, key=lambda c: c.cost))": 2,
    "len({c.cost for c in s.shop})": 3,
    "sum(c == s.shop[5] for c in s.shop)": 1,
    "len([c for c in s.shop if c != s.shop[5]])": 23,
    "sum(bump(s) for c in s.shop if c.cost == 1)": 1 + 2,
    "s.shop.kinds()[s.shop[21]]": 19,
}
"""The shop has lost an Ash and a Deal. So from the bottom it has 2 Ash, a Birch, 19 Deal and 2 Elm."""
HELPERS = "from collections import Counter\ndef bump(s):\n    s.n += 1\n    return s.n"


def shop_game(state, turn, set_up="move(s.shop[1], s.sold); move(s.shop[9], s.sold)"):
    Path("wood.csv").write_text(SHEET)
    return game_from(
        f"shop: Pile; sold: Pile; n: int; {state}", turn, f"players=2); {CARDS[:-1]}", set_up=set_up, before=HELPERS
    )


def test_comprehensions_over_a_supply():
    turn = "\n".join(f"s.r{number} = {reading}" for number, reading in enumerate(READINGS))
    game = shop_game("; ".join(f"r{number}: int" for number in range(len(READINGS))), turn + "\ntie(s)")
    state = replay(job_for(game, "random")).state
    assert game.compiles
    assert {reading: state[f"r{number}"] for number, reading in enumerate(READINGS)} == READINGS


BOT = """
def choose(view, choices, bot):
    {start}
    shop, total = view["shop"], 0
    for index in range(40):
        total = (total * 7 + shop.cards[index]) % 1009
    return (total + shop.seen) % len(choices)
"""
SHOPPING = """
    card = choose(s, me, "buy", s.shop)
    move(card, s.sold)
    s.n = (s.n * 5 + sum(c.cost for c in s.shop)) % 1009
    if s.turn == 12:
        move(s.sold[0], s.shop)
    if s.turn == 20:
        finish(s, [s.n, 504])
"""


def test_a_compiled_bot_is_shown_all_that_it_names_as_a_bot_in_python_is():
    game = shop_game("", SHOPPING, "move(s.shop.random_card(), s.sold)")
    Path("quick.py").write_text(BOT.format(start="pass"))
    Path("slow.py").write_text(BOT.format(start="object()"))
    with pytest.warns(PlaytestWarning, match="runs as Python"):
        in_python = rows_of(job_for(game, "slow.py"), 30)
    assert len(set(in_python["score"][:, 0])) > 2
    assert np.array_equal(rows_of(job_for(game, "quick.py"), 30), in_python)


def test_a_bot_sees_a_supply_card_by_card_and_then_zeros():
    game = shop_game("", "s.n = choose(s, me, 'total', range(200)); tie(s)")
    Path("bot.py").write_text("def choose(view, choices, bot):\n    return view.shop.cards.sum()\n")
    assert replay(job_for(game, "bot.py")).state["n"] == 2 * 0 + 1 * 1 + 19 * 3 + 2 * 4


@pytest.mark.parametrize("before", ["pass", "s.shop.shuffle()"])
def test_a_bot_is_told_the_copies_of_each_card_in_a_pile(before):
    """The rows are Ash, Birch, Cedar, Deal and Elm. One Ash and one Deal have been sold."""
    game = shop_game("", f"{before}; s.n = choose(s, me, 'total', range(2000)); tie(s)")
    lines = "return 100 * view.shop.copies[3] + 2 * view.shop.copies.sum() + view.sold.copies[:2].sum()"
    Path("bot.py").write_text(f"def choose(view, choices, bot):\n    {lines}\n")
    assert replay(job_for(game, "bot.py")).state["n"] == 100 * 19 + 2 * 24 + 1


def test_a_supply_that_was_moved_away_whole_has_no_copies_left():
    game = shop_game("", "s.shop.move_all_to(s.sold); finish(s, [choose(s, me, 'total', range(200)), 0])")
    Path("bot.py").write_text("def choose(view, choices, bot):\n    return view.shop.copies.sum()\n")
    assert rows_of(job_for(game, "bot.py"), 1)["score"][0, 0] == 0
