"""Lists, sets, dictionaries, cards and Enums in the State, and functions that call themselves."""

from pathlib import Path

import numpy as np
import pytest
from support import assert_rate, job_for, rows_of
from tabletop_games import as_python, game_from

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError, PlaytestError

pytestmark = pytest.mark.slow
TYPES = "import enum; from collections import Counter; Phase = enum.Enum('Phase', 'DAY NIGHT')"


def both_ways(game):
    job = job_for(game, "random")
    assert game.compiles
    return job, as_python(job)


def test_collections_last_between_turns_and_behave_as_pythons_own():
    state = (
        "deck: Pile; queue: list[int] = [7]; old: int; seen: PerSeat[set[str]]; bag: Counter[str]; phase: Phase;"
        " owner: dict[tuple[int, int], Seat]; wounds: PerCard[int]; lead: Card; bid: tuple[int, str]"
    )
    rules = """
        mine = s.queue
        choose(s, me, "go on")
        mine.append(s.turn)
        s.seen[me] |= {"odd" if s.turn % 2 else "even", "any"}
        s.bag.update(card.sort for card in s.deck[: s.turn])
        s.owner[s.turn, 0] = me
        s.wounds[s.deck[0]] += 2
        s.wounds[s.deck[1]] += 1 if s.turn == 1 else -s.wounds[s.deck[1]]
        s.lead, s.bid, s.phase = s.deck[s.turn], (s.turn, "up"), Phase.NIGHT
        if s.turn == 3:
            played, s.queue = s.queue, [0]
            s.old = sum(played)
            tie(s)
    """
    for job in both_ways(game_from(state, rules, cards=True, before=TYPES)):
        state = replay(job).state
        assert list(map(set, state.pop("seen"))) == [{"any", "odd"}, {"any", "even"}]
        assert state == {
            "deck": ["C1", "C2", "C3", "C4", "C5", "C6"],
            "queue": [0],
            "old": 7 + 1 + 2 + 3,
            "bag": [["odd", 4], ["even", 2]],
            "phase": "NIGHT",
            "owner": [[[1, 0], 0], [[2, 0], 1], [[3, 0], 0]],
            "wounds": [["C1", 6]],
            "lead": "C4",
            "bid": [3, "up"],
        }


@pytest.mark.parametrize(
    ("state", "line", "complaint"),
    [
        ("a: list[int]; b: list[int]", "s.a = s.b", "line 7: two fields hold the very same list"),
        ("a: list[int]", "s.a.append(None)", r"line 7: a holds a whole number, not None: add \| None"),
        ("a: list[Seat]", "s.a.append(5)", "line 7: there is no such seat"),
        ("a: list[int]", "s.a = FIXED", "line 9: a table from outside the rules would change"),
        ("a: list[int]", "s.a += range(5000)", "line 7: a is too full: .* at most 4,096 numbers"),
        ("a: list[list[int]]", "pass", "line 6: a: the State cannot keep list.int. inside something else"),
        ("a: Private[list[Card]]", "pass", "line 6: a cannot be secret and hold cards"),
        ("a: dict", "pass", "line 6: a: say what it holds"),
        ("n: int", "s.n = down(500)", "line 2: a function calls itself more than 200 deep"),
        ("n: int", "s.n = down(-1)", "line 2: a function calls itself more than 200 deep"),
    ],
)
def test_what_the_state_cannot_keep_is_refused(state, line, complaint):
    Path("more.py").write_text("FIXED = [1]\ndef down(n): return 0 if n == 0 else 1 + down(n - 1)\n")
    with pytest.raises(InputError, match=complaint):
        game_from(state, f"{line}\nif me: win(s, me)", before="from more import *")


def test_a_function_that_calls_itself_can_ask_and_can_end_the_game():
    Path("more.py").write_text(
        "from playtest.tabletop import *\n"
        "def ways(n): return 1 if n < 2 else ways(n - 1) + ways(n - 2)\n"
        "def dare(s, seat, depth):\n"
        "    if depth == s.rules.depth or not choose(s, seat, 'dare'): finish(s, [ways(10) * seat, 1])\n"
        "    dare(s, 1 - seat, depth + 1)\n"
    )
    game = game_from("", "dare(s, 1, 0)", "options={'depth': 9}", before="from more import dare")
    rows = rows_of(job_for(game, "random"), 20_000)
    assert game.compiles and set(rows["score"][:, 0]) == {0, 89}
    assert_rate(rows["winner"] == 0, sum(0.5 ** (depth + 1) for depth in range(0, 9, 2)))


def test_a_collection_that_overflows_only_in_a_real_game_is_reported_by_name():
    game = game_from("a: list[int]", "s.a += range(s.rules.n)\nwin(s, me)", "options={'n': 1}")
    with pytest.raises(PlaytestError, match="a is too full"):
        rows_of(job_for(game, "random", n=4097), 1)


GUESSING = """
    if me == 0:
        s.plan[0].append(choose(s, 0, "hide", [1, 2, 3, 4], secret=True))
    else:
        guess = choose(s, 1, "guess", [1, 2, 3, 4])
        win(s, int(guess in s.plan[0]))
"""


@pytest.mark.parametrize("holding", ["pass", "held = s.plan[0]"])
def test_a_search_cannot_see_into_a_rivals_list_even_while_the_rules_hold_it(holding):
    rules = GUESSING.replace("guess = ", f"{holding}; guess = ").replace(
        "in s.plan[0]", "in held" if "held" in holding else "in s.plan[0]"
    )
    game = game_from("plan: Private[list[int]]", rules)
    assert_rate(rows_of(job_for(game, "random", "search:budget=20"), 2000)["winner"] == 1, 1 / 4)


def test_a_search_does_see_into_a_public_list():
    game = game_from("plan: PerSeat[list[int]]", GUESSING.replace(", secret=True", ""))
    assert (rows_of(job_for(game, "random", "search:budget=20"), 200)["winner"] == 1).all()


def test_a_public_collection_that_gives_a_secret_away_is_refused():
    rules = "s.ranks.add(s.deck[s.turn].rank)\nif s.turn == 3: tie(s)"
    with pytest.raises(InputError, match="ranks is public, but depends on what"):
        game_from("deck: Hidden[Pile]; ranks: set[int]", rules, cards=True, set_up="s.deck.shuffle()")


@pytest.mark.usefixtures("short_training")
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
def test_the_master_reads_each_kind_of_collection():
    """The answers are put in place a turn earlier, and by luck that no history shows."""
    state = (
        "deck: Pile; row: list[int]; marks: Private[set[str]]; owner: dict[int, Seat]; wounds: PerCard[int];"
        " lead: Card; phase: Phase"
    )
    rules = """
        if s.turn == 1:
            a, b, c, d, e, f = [s.deck.random_card().rank % 2 for _ in range(6)]
            s.row, s.owner[7], s.wounds[s.deck[0]], s.lead = [a, 1 - a], c, 1 + d, s.deck[e]
            s.marks[1].add("x" if b else "y")
            s.phase = Phase.DAY if f else Phase.NIGHT
            return
        truths = [s.row[0], "x" in s.marks[1], s.owner[7], s.wounds[s.deck[0]] - 1, s.lead.rank - 1]
        truths.append(s.phase is Phase.DAY)
        which = roll(s) - 1
        win(s, int(choose(s, 1, QUESTIONS[which], [0, 1]) == truths[which]))
    """
    game = game_from(state, rules, cards=True, before=f"{TYPES}; QUESTIONS = tuple('abcdef')")
    assert (rows_of(job_for(game, "master"), 600)["winner"] == 1).all()


def test_a_bot_of_ones_own_reads_its_collections_and_a_tuples_parts():
    state = "deck: Hidden[Pile]; mine: Private[list[int]]; owner: dict[str, Seat]; marks: PerCard[int]"
    rules = """
        s.mine[0], s.mine[1], s.owner["inn"], s.marks[s.deck.top] = [5, 6], [9], 1, 3
        win(s, 0 if choose(s, 0, "pick", [(1, "a"), (6, "b"), (7, "c")]) == (6, "b") else 1)
    """
    Path("bot.py").write_text(
        "from playtest.tabletop import word\nINN = word('inn')\n"
        "def choose(view, choices, bot):\n"
        "    assert view.mine[1].count == 0 and view.marks.count == 0 and view.owner.count == 1\n"
        "    assert view.owner.entries[0][0] == INN and view.owner.entries[0][1] == 1\n"
        "    last = view.mine[0].entries[view.mine[0].count - 1]\n"
        "    return [at for at in range(len(choices)) if view.parts[at][0] == last][0]\n"
    )
    game = game_from(state, rules, cards=True, set_up="s.deck.shuffle()")
    assert np.all(rows_of(job_for(game, "bot.py"), 5)["winner"] == 0)


def test_long_sets_and_dictionaries_find_their_keys_as_they_grow_and_shrink_and_long_lists_sort():
    rules = """
        table = {(n * 37 % 101, n % 2): n for n in range(90)}
        s.a = sum(table.get((n, 1), 0) for n in range(101))
        for n in range(0, 90, 3):
            del table[n * 37 % 101, n % 2]
            s.b += sum((k * 37 % 101, k % 2) in table for k in range(n, n + 6))
        s.marked = {n * 53 % 211 for n in range(150)}
        s.c = sum(n for n in range(300) if n in s.marked)
        s.order = sorted(range(70), key=lambda n: n % 7, reverse=True) + sorted(range(70), key=lambda n: (n % 5, 1))
        tie(s)
    """
    state = replay(both_ways(game_from("a: int; b: int; c: int; marked: set[int]; order: list[int]", rules))[0]).state
    assert (state["a"], state["b"]) == (sum(range(1, 90, 2)), 5 * 29 + 2)
    assert state["c"] == sum(state["marked"]) and set(state["marked"]) == {n * 53 % 211 for n in range(150)}
    by_sevens, by_fives = sorted(range(70), key=lambda n: -(n % 7)), sorted(range(70), key=lambda n: n % 5)
    assert state["order"] == by_sevens + by_fives


@pytest.mark.usefixtures("short_training")
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
def test_the_master_tells_copies_of_a_card_apart_by_their_counters():
    Path("twins.csv").write_text("name,copies\nWolf,3\n")
    rules = "s.wounds[s.hand[0].random_card()] = 1\nwin(s, 0 if s.wounds[choose(s, 0, 'heal', s.hand[0])] else 1)"
    game = game_from("hand: Private[Pile]; wounds: PerCard[int]", rules, "); game.cards('twins.csv', into='hand'")
    assert (rows_of(job_for(game, "master"), 300)["winner"] == 0).all()
