import itertools
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from monkey_referee import declarations, legal_moves, spelled
from support import Puppet, assert_rate, job_for, rows_of, written

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.replay import replay, set_position
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.monkey.options import box
from playtest.simulator.monkey.play import list_moves
from playtest.simulator.monkey.words import tile_name, tile_names

RULINGS = [
    {},
    {"passing": "forced"},
    {"reenter": False},
    {"lead_bombs": False},
    {"beats_bombs": "meld"},
    {"beats_bombs": "bombs"},
    {"monkeys_alone": True},
    {"wrap": True},
    {"empty_pile": "reshuffle"},
    {"new_shapes": [[3, 3], [2, 1, 2], [1, 0, 1]], "max_step": 9, "min_run": 2},
]


def moves_of(hand, table="", **options):
    rules = load_rules("monkey", **{"sets": 3, **options})
    engine = Engine(Puppet.job(rules), seated=False)
    set_position(engine, 0, written({"hands": [hand, "M"], "table": table}))
    return sorted(spelled(rules, move) for move in engine.state.moves[: list_moves(engine.state)])


def whole_hand_plays(hand, table="", **options):
    return {
        (shape, "".join(meant)) for shape, meant, used in moves_of(hand, table, **options) if len(used) == len(hand)
    }


def told(position, *strategies, turns=None, **options):
    return replay(
        job_for("monkey", *strategies or ["greedy"], players=len(position["hands"]), **options),
        0,
        written(position),
        turns,
    )


@pytest.mark.parametrize(
    ("shape", "hands"),
    [
        ("single", "8"),
        ("pair", "88"),
        ("pairs", "7788 778899"),
        ("run", "345 6789"),
        ("meld", "888 6666 77777"),
        ("bombs", "B BBB"),
    ],
)
def test_printed_shapes(shape, hands):
    for hand in hands.split():
        assert whole_hand_plays(hand) == {(shape, hand)}


@pytest.mark.parametrize("hand", ["34", "7799", "346", "778", "8B", "M", "MM"])
def test_tiles_that_are_no_play(hand):
    assert whole_hand_plays(hand) == set()


def test_a_play_is_its_tiles_and_what_they_are_declared_to_be():
    assert whole_hand_plays("34M") == {("run", "234"), ("run", "345")}
    assert whole_hand_plays("4MM") == {("meld", "444"), ("run", "234"), ("run", "345"), ("run", "456")}
    assert whole_hand_plays("BM") == {("bombs", "BB")}
    ways = {"".join(used) for _, meant, used in moves_of("3456M") if meant == tuple("3456")}
    assert ways == {"3456", "456M", "356M", "346M", "345M"}


@pytest.mark.parametrize(
    ("table", "may", "may_not"),
    [
        ("3", "4 B 222 9999", "5 6 7 3 2 M"),
        ("66", "77 7M BB 111", "88 99 B BBB"),
        ("2233", "3344 334M BBBB 999", "4455 3456"),
        ("234", "345 34M BBB 555", "456 789 3456"),
        ("333", "444 44M 2222 BBB", "555 222 456"),
        ("2222", "3333 333M BBBB", "4444 333"),
        ("B", "", "B BB 999"),
    ],
)
def test_printed_answers(table, may, may_not):
    assert [hand for hand in may.split() + may_not.split() if whole_hand_plays(hand, table)] == may.split()


@pytest.mark.parametrize(
    ("hand", "table", "option", "value"),
    [
        ("999", "BB", "beats_bombs", "meld"),
        ("BM", "BB", "beats_bombs", "bombs"),
        ("MM", "", "monkeys_alone", True),
        ("1", ["10"], "wrap", True),
        ("111", ["10"] * 3, "wrap", True),
        ("9", "3", "max_step", 9),
        ("34", "", "min_run", 2),
        ("333444", "", "new_shapes", [[3, 3]]),
        ("44566", "", "new_shapes", [[2, 1, 2]]),
    ],
)
def test_an_option_allows_what_the_default_does_not(hand, table, option, value):
    assert not whole_hand_plays(hand, table)
    assert whole_hand_plays(hand, table, **{option: value})


@pytest.mark.parametrize(
    ("hand", "table", "options"),
    [
        ("999", "BBB", {"beats_bombs": "meld"}),
        ("M", "3", {"monkeys_alone": True}),
        ("123", "8 9 10", {"wrap": True}),
        ("B", "", {"lead_bombs": False}),
        ("345", "", {"run": False}),
        ("888", "", {"min_meld": 4}),
        ("7788", "", {"min_pairs": 3}),
    ],
)
def test_what_an_option_still_forbids(hand, table, options):
    assert not whole_hand_plays(hand, table, **options)


def test_a_new_shape_is_answered_like_a_run():
    hands = ["55677", "66788", "BBBBB", "222"]
    assert [bool(whole_hand_plays(hand, "44566", new_shapes=[[2, 1, 2]])) for hand in hands] == [
        True,
        False,
        True,
        True,
    ]


def test_passing():
    assert ("pass", (), ()) in moves_of("4", "3")
    assert ("pass", (), ()) not in moves_of("4", "3", passing="forced") + moves_of("4")
    assert moves_of("9", "3", passing="forced") == [("pass", (), ())]


@given(
    st.lists(st.sampled_from([*map(str, range(1, 11)), "B", "M", "M"]), min_size=1, max_size=11),
    st.lists(st.sampled_from(RULINGS), max_size=4),
    st.data(),
)
def test_the_generator_agrees_with_the_referee(hand, rulings, data):
    options = {"sets": 8, **{name: value for ruling in rulings for name, value in ruling.items()}}
    rules = load_rules("monkey", **options)
    plays = [play for play in declarations(rules, 6) if not play[0].startswith("new")]
    if leads := legal_moves(rules, hand, None):
        assert moves_of(hand, **options) == leads
    for table in data.draw(st.lists(st.sampled_from(plays), min_size=3, max_size=3)):
        assert moves_of(hand, list(table[1]), **options) == legal_moves(rules, hand, table)


@pytest.mark.parametrize(("players", "ruling"), list(itertools.product(range(2, 9), RULINGS)), ids=str)
def test_random_play_loses_no_tile_and_offers_exactly_the_legal_moves(players, ruling):

    rules, luck, faults = load_rules("monkey", players=players, max_turns=150, **ruling), random.Random(players), []
    engine, tiles = (
        Engine(Puppet.job(rules, players), seated=False),
        Counter({tile_name(kind): count for kind, count in box(rules).items()}),
    )

    def audit(decision, view, moves):
        seen = rules.game.snapshot(engine.state, rules)
        on_table = None if view.table.form == 0 else spelled(rules, view.table)[:2]
        faults.append(
            Counter(itertools.chain(*seen["hands"], seen["pile"], seen["played"])) != tiles
            or [len(hand) for hand in seen["hands"]] != view.hand_sizes[:players].tolist()
            or sorted(spelled(rules, move) for move in moves) != legal_moves(rules, tile_names(view.hand), on_table)
        )
        return luck.randrange(len(moves))

    Puppet.seat(engine, audit)
    engine.play(0, engine.new_rows(1))
    assert faults
    assert not any(faults)
    rows = rows_of(job_for("monkey", "random", players=players, **ruling), 300)
    assert set(rows["ending"]) <= (
        {1, 2, 3} if "empty_pile" in ruling else {1, 2}
    )  # reshuffled games can go on for ever
    won = rows[rows["winner"] >= 0]
    assert (won["tiles_left"][range(len(won)), won["winner"]] == 0).all()
    assert (won["points"].sum(axis=1) == won["tiles_left"].sum(axis=1)).all()


@pytest.mark.parametrize(("players", "tiles"), [(2, 46), (3, 46), (4, 92), (6, 92), (7, 138), (8, 138)])
def test_the_deal(players, tiles):
    state = replay(job_for("monkey", "greedy", players=players), turns=0).state
    assert [len(hand) for hand in state["hands"]] == [6] + [5] * (players - 1)
    assert len(state["pile"]) == tiles - 5 * players - 1


def test_going_out_wins_at_once_and_scores_the_tiles_left():
    game = told({"hands": ["345", "19B", "77"]})
    assert (game.winner, game.events[-1]["text"]) == (0, "The first player goes out and scores 5.")


def test_the_last_to_play_draws_first_and_leads():
    game = told({"hands": ["19", "27", "55"], "pile": "3 10"}, turns=4)
    assert (game.state["active"], game.state["hands"]) == (1, [["9"], ["3", "7"], ["5", "5", "10"]])


@pytest.mark.parametrize(("reenter", "second_hand"), [(True, ["9"]), (False, ["3", "9"])])
def test_answering_after_a_pass(reenter, second_hand):
    assert (
        told({"hands": ["17", "39", "27"], "pile": []}, turns=5 - (not reenter), reenter=reenter).state["hands"][1]
        == second_hand
    )


def test_the_history_shows_a_rounds_end_though_a_seat_passed_earlier_in_it():
    engine = Engine(job_for("monkey", "greedy", players=3, reenter=False))
    set_position(engine, 0, written({"hands": ["19", "59", "29"], "pile": "8888"}))
    engine.state.session.turn_limit = 4  # a 1, a pass, a 2 and a pass
    engine.play(0, engine.new_rows(1))
    plays = engine.state.visible.history[:2]
    assert (plays["passed"].tolist(), plays["ended_round"].tolist()) == ([0b010, 0b001], [False, True])


def test_a_lone_tile_above_ten_is_one_tile():
    assert told({"hands": ["13", "11 12"]}, turns=1, ranks=13).state["hands"] == [[], ["11", "12"]]


def test_an_empty_pile():
    position = {"hands": ["19", "57"], "pile": []}
    assert told(position, turns=2).state["hands"] == [["9"], ["5", "7"]]
    state = told(position, turns=2, empty_pile="reshuffle").state
    assert ([len(hand) for hand in state["hands"]], len(state["pile"]), state["played"]) == ([2, 3], 41, [])


def test_a_leader_with_only_a_monkey_passes_the_lead_on_and_nobody_draws():
    game = told({"hands": ["M", "5"], "pile": "1 2"})
    assert (game.winner, game.state["pile"]) == (1, ["1", "2"])


def test_a_blocked_game_has_no_winner():
    game = told({"hands": ["M", "M"], "pile": []})
    assert (game.winner, game.ending) == (None, "blocked")


def test_a_game_that_reaches_the_limit_is_unfinished():
    rows = rows_of(
        job_for("monkey", "random", max_turns=1, single=True, run=False, pairs=False, meld=False, bombs=0), 50
    )
    assert (rows["winner"] == -1).all()
    assert (rows["ending"] == 3).all()


def test_a_position_cannot_use_tiles_that_do_not_exist():
    with pytest.raises(InputError, match="more M tiles"):
        told({"hands": ["MM", "M"]})


def test_random_players_match_the_independent_figures():
    rows = rows_of(job_for("monkey", "random"), 300_000, threads=2)
    assert_rate(rows["winner"] == 0, 0.5039)
    assert abs(rows["length"].mean() - 21.99) < 4 * rows["length"].std() / len(rows) ** 0.5 + 0.005
