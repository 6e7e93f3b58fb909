"""Rules as a designer first writes them: records, tables, text, tuples as options, swaps and tie-breaks."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import document, invoke, job_for, rows_of
from tabletop_games import as_python, game_from, loaded

from playtest import reports
from playtest.simulator.engine.replay import replay
from playtest.simulator.engine.scripted import Sitting, advance
from playtest.simulator.errors import InputError, PlaytestWarning

pytestmark = pytest.mark.slow
DRAFTS = Path(__file__).parent / "games" / "drafts"
HANDS = "deck: Hidden[Pile]; hand: Private[Pile]"


def texts(job):
    return [event["text"].strip() for event in replay(job).events]


@pytest.mark.parametrize("name", ["caravan", "courier", "realm"])
def test_a_first_draft_compiles_as_it_stands_and_plays_as_its_python_does(name):
    job = job_for(loaded(str(DRAFTS / f"{name}.py")), "random")
    assert job.rules.game.compiles
    assert np.array_equal(rows_of(job, 4), rows_of(as_python(job), 4))
    assert replay(job) == replay(as_python(job))


def test_a_list_takes_its_kind_from_what_is_put_in_it_under_any_name():
    rules = """
        by_sort = {"odd": [], "even": []}
        for card in s.deck:
            file(by_sort, card)
        finish(s, [sum(card.rank for card in cards) for cards in by_sort.values()])
    """
    game = game_from("deck: Pile", rules, cards=True, before="def file(table, card): table[card.sort].append(card)")
    assert game.compiles
    assert rows_of(job_for(game, "random"), 1)["score"][0, :2].tolist() == [1 + 3 + 5, 2 + 4 + 6]


def test_a_test_of_a_cells_text_follows_an_edit_of_the_sheet():
    Path("tags.csv").write_text('name,tags\nAsp,"venom, swift"\nNewt,slow\n')
    rules = "finish(s, [sum('venom' in c.tags for c in s.deck), sum(len(c.tags.split(',')) for c in s.deck)])"
    game = game_from("deck: Pile", rules, "); game.cards('tags.csv', tags=str")
    job = job_for(game, "random")
    edited = dataclasses.replace(job, rules=job.rules.changed({"newt.tags": "slow, small, venomous"}))
    assert game.compiles
    assert [rows_of(each, 1)["score"][0, :2].tolist() for each in (job, edited)] == [[1, 3], [2, 5]]


def test_tie_breaks_count_in_order_and_only_between_the_leaders():
    rules = "finish(s, [(5, 1, 9), (5, 2, 0), (4, 9, 9), (5, 2, s.rules.last)], because='time ran out')"
    game = game_from("", rules, "players=4, options={'last': 0}")
    assert [rows_of(job_for(game, "random", last=last), 1)["won"][0, :4].tolist() for last in (0, 1)] == [
        [0, 1, 0, 1],
        [0, 0, 0, 1],
    ]
    assert texts(job_for(game, "random", last=1))[-1] == (
        "The game ends because time ran out. Scores: first 5 (tie-break 1, 9), second 5 (tie-break 2, 0),"
        " third 4 (tie-break 9, 9), fourth 5 (tie-break 2, 1). The fourth player wins."
    )


def test_hands_are_swapped_or_passed_round_with_their_cards_in_order():
    rules = """
        s.hand = s.hand[1:] + s.hand[:1]
        s.hand[0], s.hand[2] = s.hand[2], s.hand[0]
        tie(s)
    """
    game = game_from(HANDS, rules, "players=3", cards=True, set_up="deal(s.deck, s.hand, [1, 2, 3])")
    assert replay(job_for(game, "random")).state["hand"] == [["C6"], ["C4", "C2", "C1"], ["C5", "C3"]]


def test_a_pile_cannot_be_set_to_another_without_a_swap():
    with pytest.raises(InputError, match="a pile can be set only in a swap"):
        game_from(HANDS, "s.hand[0], s.hand[1] = s.hand[1], s.deck\nchoose(s, me, 'go')\ntie(s)", cards=True)


def test_only_the_player_who_is_asked_is_shown_the_values_in_a_question():
    rules = "choose(s, 1, f'keep {s.hand[1].top} for {s.turn + 1}')\nchoose(s, 0, 'end')\ntie(s)"
    job = job_for(game_from(HANDS, rules, cards=True, set_up="deal(s.deck, s.hand, 1)"), "random")
    assert advance(Sitting(job, [1], [])).question.prompt.question == "Keep C5 for 2?"
    (asked,) = [event for event in replay(job).events if "keep" in event["text"]]
    assert asked["seat"] == 1 and "keep C5 for 2: the second" in asked["text"]
    assert "keep ... for ...: the second" in asked["to_others"]


def test_a_tuple_is_offered_part_by_part_and_an_unseen_card_in_it_stays_secret():
    rules = "card, rival = choose(s, 0, 'aim', [(c, p) for c in s.hand[0] for p in rivals(s, 0)])\ntie(s)"
    job = job_for(game_from(HANDS, rules, cards=True, set_up="deal(s.deck, s.hand, 2)"), "random")
    assert advance(Sitting(job, [0], [])).question.prompt.choices == ["C6, the second player", "C4, the second player"]
    (asked,) = [event for event in replay(job).events if "aim" in event["text"]]
    assert asked["to_others"].strip() == "aim: the first player chooses in secret"


@pytest.mark.usefixtures("short_training")
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
def test_the_master_reads_a_number_that_shows_only_in_the_question_and_answers_with_a_tuple():
    rules = """
        sought = s.deck.random_card().rank
        size, word = choose(s, 0, f"name {sought}", [(n, w) for n in range(1, 7) for w in ("up", "down")])
        win(s, 0 if size == sought and word == "down" else 1)
    """
    game = game_from("deck: Pile; unused: Hidden[int]", rules, cards=True)
    assert (rows_of(job_for(game, "master"), 300)["winner"] == 0).all()


def test_recorded_figures_become_columns_and_are_followed_and_checked():
    rules = """
        record(s, "Dice at turn 1", roll(s) + s.rules.bonus)
        record(s, "luck", -2, seat=1)
        win(s, me, because="it is over")
    """
    game = game_from("", rules, "options={'bonus': 0}")
    frame = reports.play(game, strategies="random", games=600, seed=1)
    assert set(frame["dice_at_turn_1"]) == {1, 2, 3, 4, 5, 6} and set(frame["because"]) == {"it is over"}
    assert frame["luck_0"].isna().all() and (frame["luck_1"] == -2).all()
    Path("more.toml").write_text('game = "small"\nbonus = 3\n[targets]\ndice_at_turn_1 = [6, 7]\nluck = [0, 1]\n')
    flags = "-s", "random", "-n", 2000, "--seed", 1
    (shift,) = [row for row in document("compare", "game.py", "more.toml", *flags)["table"] if "dice" in row["figure"]]
    assert shift["estimate"] == pytest.approx(3) and shift["before"] == pytest.approx(3.5, abs=0.15)
    invoke("check", "game.py", "--rules", "more.toml", *flags, "--out", "checked")
    results = pd.read_csv(next(Path("checked").glob("*check.csv")))
    assert dict(zip(results["target"], results["result"], strict=True)) == {"dice_at_turn_1": "met", "luck": "missed"}


def test_fractions_in_a_column_add_up_and_sort_as_in_python():
    Path("coins.csv").write_text('name,weight\nA,0.1\nB,"0,2"\nC,0.3\nD,-1.5\n')
    rules = """
        s.is_exact = sum(c.weight for c in s.deck[:3]) == 0.6
        s.lightest = sorted(s.deck, key=lambda c: c.weight)[0].name
        tie(s)
    """
    game = game_from("deck: Pile; is_exact: bool; lightest: str", rules, "); game.cards('coins.csv', weight=float")
    state = replay(job_for(game, "random")).state
    assert game.compiles and (state["is_exact"], state["lightest"]) == (sum([0.1, 0.2, 0.3]) == 0.6, "D")


def test_two_thousand_different_cards():
    Path("many.csv").write_text("name,n\n" + "".join(f"Card {n},{n}\n" for n in range(1, 2001)))
    rules = "s.deck.move_all_to(s.heap)\nfinish(s, [sum(c.n for c in s.heap), len(s.heap.kinds())])"
    game = game_from("deck: Pile; heap: Pile", rules, "); game.cards('many.csv', n=int", set_up="pass")
    assert game.compiles and rows_of(job_for(game, "random"), 1)["score"][0, :2].tolist() == [2000 * 2001 // 2, 2000]


def test_an_edit_of_a_column_that_the_rules_never_read_gets_a_warning():
    game = game_from("deck: Pile", "win(s, s.cards['C1'].rank)", cards=True)
    assert rows_of(job_for(game, "random", **{"c1.rank": 0}), 1)["winner"][0] == 0
    with pytest.warns(PlaytestWarning, match="the rules never read the column sort"):
        job_for(game, "random", **{"c1.sort": "even"})


def test_an_authors_own_function_named_record_is_no_figure():
    game = game_from("n: int", "record(s, 'score', 3)\ntie(s)", before="def record(s, name, value): s.n = value")
    assert not game.recorded and replay(job_for(game, "random")).state == {"n": 3}


HELPERS = """from collections import defaultdict
def by_match(n):
    match n:
        case 1: return 0.5
        case _: return 1.5
def by_loop(n):
    while True:
        for step in range(3):
            if step: break
        return n + 0.5
def in_a_copy(n):
    counts = defaultdict(int)
    counts[1] += 4
    copy = counts.copy()
    copy[n] += 1
    return copy[n] + 10 * copy[1]
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("int(2 * by_match(s.turn) + 2 * by_loop(s.turn))", 1 + 3),
        ("in_a_copy(s.turn + 1)", 1 + 40),
        ("int(s.turn in range(1, 1_000_000))", 1),
        ("sum(n in range(9, -3, -3) for n in range(-9, 12)) + 10 * sum(n not in range(2) for n in range(5))", 4 + 30),
    ],
)
def test_small_habits_compile(expression, value):
    game = game_from("", f"finish(s, [{expression}, 0])", before=HELPERS)
    assert game.compiles
    assert rows_of(job_for(game, "random"), 1)["score"][0, 0] == value


def test_a_long_loop_is_limited_by_its_steps_and_not_by_its_lines():
    turn = "total = 0\nfor step in range(70_000):\n    part = step % 2\n    total += part\nfinish(s, [total, 0])"
    assert replay(job_for(game_from("", turn), "random")).events[-1]["text"].count("first 35000") == 1


def test_copies_among_mixed_options_are_each_picked_once():
    Path("same.csv").write_text("name,copies\nAlpha,3\n")
    turn = """
        for pick in choose_some(s, me, "take", [*s.deck, "a coin"]):
            if not isinstance(pick, str):
                s.deck.remove(pick)
        finish(s, [len(s.deck), 0])
    """
    with pytest.warns(PlaytestWarning, match="runs as Python"):
        game = game_from("deck: Pile", turn, "); game.cards('same.csv'")
    assert set(rows_of(job_for(game, "random"), 100)["score"][:, 0]) == {0, 1, 2, 3}


def test_figures_and_reasons_are_found_however_the_calls_are_written():
    before = "class Log:\n    def record(self, line): pass"
    game = game_from("", "record(s, 'coins', 3); win(s, me, 'the goal is reached')", before=before)
    (row,) = reports.play(game, strategies="random", games=1, seed=1).to_dict("records")
    assert (row["coins"], row["because"]) == (3, "the goal is reached")


def test_a_member_of_an_enum_is_told_in_words():
    before = "from enum import Enum\nclass Place(Enum):\n    OLD_MILL = 1\n    NEW_MILL = 2"
    game = game_from("", "choose(s, me, 'go to', list(Place)); tie(s)", before=before)
    assert re.search("chooses (Old|New) mill", " ".join(texts(job_for(game, "random"))))
