"""The kit's words do what the manual says."""

import dataclasses
import itertools
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support import assert_rate, job_for, rows_of
from tabletop_games import EVERYTHING, EXAMPLES, game_from, loaded

from playtest.simulator.engine.replay import replay
from playtest.simulator.model.rule_files import deck_text, load_rules

PILES = "deck: Hidden[Pile]; hand: Private[Pile]; shown: Pile"


def played(state, turn, arguments="", players=None, **more):
    game = game_from(state, turn, arguments, **more).as_python
    return replay(job_for(game, "random", **({"players": players} if players else {})))


def test_cards_start_in_the_first_shared_pile_and_move_as_told():
    rules = """
        deal(s.deck, s.hand, [2, 1])
        s.deck.put_under(s.deck.draw())
        s.deck.draw_to(s.shown, 2)
        s.shown.remove(s.shown[0])
        s.hand[0].move_all_to(s.shown)
        tie(s)
    """
    assert played(PILES, rules, cards=True).state == {"deck": ["C3"], "hand": [[], ["C5"]], "shown": ["C1", "C6", "C4"]}


def test_a_grids_cells_lines_and_neighbours():
    rules = """
        for at in range(3):
            s.board[at, 3 - at] = 7
        s.lines = 10 * s.board.has_line(7, 3) + s.board.has_line(7, 4)
        s.near = 10 * len(s.board.neighbours(0)) + len(s.board.neighbours(5, diagonally=True))
        s.left = len(s.board.empty())
        tie(s)
    """
    state = played("board: Grid[3, 4]; lines: int; near: int; left: int", rules).state
    assert [at for at, value in enumerate(state["board"]) if value] == [3, 6, 9]
    assert (state["lines"], state["near"], state["left"]) == (10, 28, 9)


def test_turns_skip_those_who_are_out_and_the_last_one_left_wins():
    rules = """
        s.order = 10 * s.order + me + 1
        if s.turn == 2: goes_next(s, me)
        if s.turn in (1, 4, 5): knock_out(s, rivals(s, me)[-1])
    """
    told = played("order: int", rules, "players=4")
    assert (told.state["order"], told.winners) == (12231, [0])


@pytest.mark.parametrize(
    ("arguments", "ending", "winners", "name"),
    [
        ("players=3", "finish(s, [5, 2, 5])", [0, 2], "shared"),
        ("players=4, teams=2", "finish(s, [4, 3, 0, 2])", [1, 3], "won"),
        ("players=3, teams=['cat', 'mice']", "win(s, 2)", [1, 2], "won"),
        ("players=3, cooperative=True", "win(s)", [0, 1, 2], "won"),
        ("players=3, cooperative=True", "lose(s)", [], "lost"),
        ("players=3", "knock_out(s, 1); finish(s, [1, 9, 2])", [2], "won"),
        ("", "tie(s); win(s, 0)", [], "drawn"),
        ("", "knock_out(s, 0); knock_out(s, 1)", [], "lost"),
        ("", "knock_out(s, 0); knock_out(s, 1); finish(s, [1, 2])", [], "lost"),
        ("players=4, teams=2", "knock_out(s, 0); knock_out(s, 2); knock_out(s, 1)", [1, 3], "last_one_left"),
    ],
)
@pytest.mark.slow
def test_who_wins(arguments, ending, winners, name):
    told = played("", ending, arguments)
    assert (told.winners, told.ending) == (winners, name)


def duel_chances(lives):
    """Of the first, the second and nobody. A blow is 2 or, as often, a roll of 1 to 3."""
    if min(lives) <= 0:
        return np.array([lives[0] > 0, lives[1] > 0, max(lives) <= 0], float)
    blows = itertools.product({1: 1 / 6, 2: 4 / 6, 3: 1 / 6}.items(), repeat=2)
    return sum(p * q * duel_chances((lives[0] - one, lives[1] - other)) for (one, p), (other, q) in blows)


@pytest.mark.slow
def test_a_duel_in_which_both_may_fall_at_once_is_even():
    rules = """
        blows = choose_together(s, "blow", ["steady", "wild"])
        for seat in s.seats:
            s.life[1 - seat] -= 2 if blows[seat] == "steady" else roll(s, 3)
        for seat in s.seats:
            if s.life[seat] <= 0:
                knock_out(s, seat)
    """
    winners = rows_of(job_for(game_from("life: PerSeat[int] = 6", rules), "random"), 200_000)["winner"]
    for winner, chance in zip((0, 1, -1), duel_chances((6, 6)), strict=True):
        assert_rate(winners == winner, chance)


def test_a_shared_win_is_credited_in_equal_parts():
    rows = rows_of(job_for(game_from("", "finish(s, [5, 2, 5])", "players=3").as_python, "random"), 600)
    assert set(rows["winner"]) == {0, 2}
    assert_rate(rows["winner"] == 0, 0.5)
    assert (rows["seat_payoffs"][:, :3] == [0.5, 0, 0.5]).all()


@pytest.mark.slow
def test_random_noughts_and_crosses_has_its_known_odds():
    """The first player's chance is 737/1260, and a draw's 160/1260."""
    winners = rows_of(job_for(loaded(EXAMPLES["noughts"]), "random"), 200_000)["winner"]
    assert_rate(winners == 0, 737 / 1260)
    assert_rate(winners < 0, 160 / 1260)


@pytest.mark.slow
def test_random_kuhn_poker_pays_what_its_tree_says():
    """A fold to the first bet pays 1, and one to the second costs 1. Showdowns cancel out."""
    scores = rows_of(job_for(loaded(EXAMPLES["kuhn"]), "random"), 200_000)["score"]
    assert abs(scores[:, 0].mean() - float(Fraction(1, 4) - Fraction(1, 8))) < 0.015
    assert (scores[:, 0] == -scores[:, 1]).all()


def test_a_shuffle_gives_every_order_alike():
    job = job_for(loaded(EXAMPLES["kuhn"]), "random")
    deals = Counter(str(replay(job, game, turns=0).state["hand"]) for game in range(600))
    assert len(deals) == len(list(itertools.permutations(range(3), 2)))
    assert all(60 < count < 140 for count in deals.values())


@pytest.mark.slow
def test_no_card_is_lost_or_doubled():
    job = job_for(loaded(EXAMPLES["harbour"]), "random", players=3)
    for game in range(20):
        state = replay(job, game).state
        cards = [*state["deck"], *state["discards"], *itertools.chain(*state["hand"], *state["buildings"])]
        assert Counter(cards) == {card.name: card.copies for card in job.rules.deck}


def test_others_are_told_nothing_of_a_card_that_they_cannot_see():
    job = job_for(loaded(EXAMPLES["harbour"]), "random")
    draws = [event for event in replay(job).events if event["text"].startswith("  from the deck")]
    assert len(draws) > 10
    assert all(event["seat"] == ("second" in event["text"]) for event in draws)
    assert not any(card.name in event["to_others"] for event in draws for card in job.rules.deck)


@pytest.mark.slow
def test_a_deck_is_read_as_designers_keep_it_and_written_back():
    game = loaded(EVERYTHING)
    Path("deck.csv").write_text("My cards\n\nTitle;Qty;Cost;Colour;Note;Rare\nZed;x2;3,0;RED;;x\n=Ant (x3);;-1;;a b;\n")
    with pytest.warns(UserWarning):
        deck = load_rules(game, deck="deck.csv").deck
    assert [dataclasses.astuple(card)[1:] for card in deck] == [
        ("=Ant", 3, (-1, "", "a b", False)),
        ("Zed", 2, (3, "red", "", True)),
    ]
    rules = dataclasses.replace(load_rules(game), deck=deck)
    Path("again.csv").write_text(deck_text(rules.changed({"zed.cost": 7})), "utf-8")
    assert load_rules(game, deck="again.csv").deck == (
        deck[0],
        dataclasses.replace(deck[1], cells=(7, "red", "", True)),
    )


def test_a_line_of_totals_is_no_card_unless_it_has_an_id():
    Path("deck.csv").write_text("id,name,copies,rank\n,Ace,2,1\nsum,Sum,1,2\n,---,,\n,TOTAL:,3,3\n")
    with (
        pytest.warns(UserWarning, match="totals: 'TOTAL:' on line 5"),
        pytest.warns(UserWarning, match="no card: line 4"),
    ):
        assert [card.name for card in load_rules(loaded(EXAMPLES["kuhn"]), deck="deck.csv").deck] == ["Ace", "Sum"]


def test_an_edited_card_is_played_as_edited():
    game = loaded(EXAMPLES["harbour"])
    usual, edited = (rows_of(job_for(game, "random", **change), 200) for change in ({}, {"chapel.fame": 1000}))
    assert usual["score"].max() < 100 < np.median(edited["score"].max(axis=1))


@pytest.mark.parametrize(("rows", "columns"), [(6, 7), (8, 8), (5, 1), (1, 62)])
@pytest.mark.slow
def test_a_line_is_found_wherever_a_plain_search_finds_one(rows, columns):
    search = f"""
def is_there(s, length):
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        for cell in range({rows * columns}):
            places = [(cell // {columns} + down * n, cell % {columns} + across * n) for n in range(length)]
            if all(r < {rows} and 0 <= c < {columns} and s.board[r, c] == 1 for r, c in places):
                return True
    return False
"""
    turn = f"""
        for cell in range({rows * columns}):
            s.board[cell] = roll(s, 3)
        length = roll(s, 5)
        finish(s, [s.board.has_line(1, length), is_there(s, length)])
    """
    scores = rows_of(job_for(game_from(f"board: Grid[{rows}, {columns}]", turn, before=search), "random"), 3000)[
        "score"
    ]
    assert (scores[:, 0] == scores[:, 1]).all() and 0.1 < scores[:, 0].mean() < 0.9


@pytest.mark.parametrize(("asked", "expected"), [("s.seats", True), ("[me]", False)])
def test_a_turn_in_which_everyone_acts_counts_as_a_round(asked, expected):
    game = game_from("", f"for seat in {asked}: choose(s, seat, 'go')\nif s.turn == 6: tie(s)")
    assert game.turn_is_a_round == expected
