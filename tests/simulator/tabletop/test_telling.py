"""Replays and `play` of a designer's game, as a person reads them."""

import io
from pathlib import Path

import pytest
from support import invoke
from tabletop_games import write_game

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Compiling")]
STATE = "shop: Pile; hand: Private[Pile]; coins: PerSeat[int] = 5; pot: int; sold: set[str]"
RULES = """
    card = choose(s, me, "buy", s.shop)
    move(card, s.hand[me])
    s.coins[me] -= card.cost
    s.pot += 1
    s.pot -= 1
    s.sold.add(card.name)
    if me:
        say(s, f"{card.name} is the last sale")
        finish(s, s.coins, because="the shop has shut")
"""


@pytest.fixture
def shop():
    Path("shop.csv").write_text("name,copies,cost,text\nAxe,3,1,Chops.\nBell,2,4,\n")
    Path("first.py").write_text("def choose(view, choices, bot): return 0\n")
    return write_game(STATE, RULES, "); game.cards('shop.csv', cost=int, text=str")


def test_a_replay_has_the_cards_the_table_a_few_lines_a_turn_and_the_scores(shop):
    assert invoke("replay", shop, "-s", "first.py", "--seed", 1).splitlines()[1:] == [
        "The cards",
        '  Axe: cost 1 "Chops."',
        "  Bell: cost 4",
        "Turn 1: the first player",
        "  | first   coins: 5",
        "  | second  coins: 5",
        "  | table   shop: Axe x3, Bell x2; pot: 0",
        "  [first] buy: Axe.",
        "  Cards: [first] to hand: Axe.",
        "  Now: [first] coins: 4 (was 5). [table] sold: + Axe.",
        "Turn 2: the second player",
        "  | first   hand: Axe; coins: 4",
        "  | second  coins: 5",
        "  | table   shop: Axe x2, Bell x2; pot: 0; sold: Axe",
        "  [second] buy: Axe. [table] Axe is the last sale.",
        "  Cards: [second] to hand: Axe.",
        "  Now: [second] coins: 4 (was 5).",
        "The game ends because the shop has shut. Scores: first 4, second 4."
        " The first and second players share the win.",
        "At the end: the first and second players have won",
        "  | first   hand: Axe; coins: 4",
        "  | second  hand: Axe; coins: 4",
        "  | table   shop: Axe, Bell x2; pot: 0; sold: Axe",
    ]
    assert "  the pot: now 1\n  the pot: now 0\n" in invoke("replay", shop, "-s", "first.py", "--in-full")


def test_play_lists_copies_once_with_their_text_and_a_hint_gives_its_margin(shop, monkeypatch):
    """The rival buys an Axe, so an Axe shares the win and a Bell loses."""
    monkeypatch.setattr("sys.stdin", io.StringIO("cards\nhint\n2\n"))
    shown = invoke("play", shop, "-s", "first.py", "--seat", 1, "--seed", 1, "--quick")
    assert '1) Axe x3 (cost 1 "Chops.")   2) Bell x2 (cost 4)' in shown
    assert "  Bell: cost 4\n" in shown
    assert "would choose Axe: type 1.\nChoosing Bell, the next best, would cost 50" in shown
    assert "[first] buy: Bell." in shown and "Scores: first 1, second 4" in shown
