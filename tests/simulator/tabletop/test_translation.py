"""Compiled rules play exactly as the author's own Python does."""

import ast
from pathlib import Path

import numpy as np
import pytest
from random_rules import compiling_rules, differences
from support import assert_rate, job_for, rows_of
from tabletop_games import EVERYTHING, EXAMPLES, as_python, game_from, loaded

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning
from playtest.simulator.tabletop.translating import comparisons, operators
from playtest.strategies.roster import roster_of


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 4, "mode": "wild", "hand": [5, 2, 3]}])
@pytest.mark.slow
def test_every_word_of_the_kit_and_of_python_that_compiles(options):
    job = job_for(loaded(EVERYTHING), "random", **options)
    for game in range(12):
        assert replay(job, game) == replay(as_python(job), game)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.slow
def test_each_example(name):
    job = job_for(loaded(EXAMPLES[name]), "random")
    assert np.array_equal(rows_of(job, 20), rows_of(as_python(job), 20))


@pytest.mark.parametrize(("seeds", "compiled"), [(range(70), False), (range(70, 76), True)], ids=["many", "compiled"])
@pytest.mark.slow
def test_random_rules(seeds, compiled):
    bodies = compiling_rules(seeds)
    wrong, turns = differences(bodies, compiled=compiled)
    assert not wrong
    assert 2 * len(bodies) > len(seeds) and turns > 5 * len(bodies)


@pytest.mark.slow
def test_random_rules_would_find_a_wrong_translation(monkeypatch):
    monkeypatch.setitem(comparisons._ORDERINGS, ast.Lt, "<=")
    assert differences(compiling_rules(range(30)), compiled=False)[0]


def test_what_python_does_late_or_in_place():
    rules = """
        track, at = [1, 1, 1], 2
        for stones in reversed(track):
            at -= 1
            if at >= 0: track[at] += stones
        s.pushed, s.coins = track[0], 4
        for cost in (cost for cost in [3, 2, 1] if cost <= s.coins):
            s.coins -= cost
        pair = [1, 2]
        pair[1], pair[0] = pair
        s.swapped = 10 * pair[0] + pair[1]
        s.wrapped, s.rounded, s.sliced = wrapper(), round(2**53 + s.turn), len(track[:None])
        s.marks[1] = s.marks[0]
        tie(s)
    """
    Path("wrapping.py").write_text(
        "import functools\ndef inner(n=1): return n\n@functools.wraps(inner)\ndef wrapper(n=7): return inner(n)\n"
    )
    expected = {"pushed": 3, "coins": 0, "swapped": 21, "wrapped": 7, "rounded": 2**53 + 1, "sliced": 3}
    state = "; ".join(f"{name}: int" for name in expected) + "; marks: Grid[1, 2, bool]"
    game = game_from(state, rules, before="from wrapping import wrapper")
    assert game.compiles
    assert replay(job_for(game, "random")).state == {**expected, "marks": [None, None]}


def test_dice_equal_a_list_of_their_faces():
    game = game_from("dice: Dice[2, 2]", "s.dice.roll()\nwin(s, 0 if s.dice == [2, 2] else 1)")
    assert game.compiles
    assert_rate(rows_of(job_for(game, "random"), 20_000)["winner"] == 0, 1 / 4)


def test_a_number_past_the_limit_is_refused_with_its_line_though_python_could_hold_it():
    with pytest.raises(InputError, match=r"game.py, line 11: this number is too large.*below 2 \*\* 62"):
        game_from("", "x = 1\nfor i in range(1, 22):\n    x *= i\nfinish(s, [x // 10**18, 0])")


@pytest.mark.parametrize("template", ["checked({} - {})", "({} + {} + not_a_name)"], ids=["wrongly", "not at all"])
def test_rules_that_playtest_cannot_compile_truly_are_played_as_python_and_it_takes_the_blame(monkeypatch, template):
    monkeypatch.setitem(operators._ON_WHOLE_NUMBERS, ast.Add, template)
    for _ in ("checked", "as the cache remembers"):
        with pytest.warns(PlaytestWarning, match="playtest .* The fault is its own.*runs as Python"):
            game = game_from("", "finish(s, [s.turn + 2, 1])")
        assert set(rows_of(job_for(game, "random"), 5)["winner"]) == {0}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("s.score[me] += [n for n in {roll(s), roll(s)}][0]", "a set has no fixed order"),
        ("s.score[me] += len(f'{roll(s, 20)}')", "a list is needed here, but this is an f-string"),
        ("s.score[me] += pow(roll(s), 1)", r"pow\(\) cannot be compiled"),
        ("g = (x for x in range(roll(s))); s.score[me] += sum(g) + sum(g)", "this can be read only once"),
        ("s.score[me] += roll(s) + ((me - me) is False)", "'is' compiles only with None"),
        ("a = [1]; b = a; b.append('x'); s.score[me] += roll(s) + bool(a[1])", "this holds a number"),
        ("x = roll(s) / 2; x = round(x); s.score[me] += x", "score cannot hold a fraction"),
        ("for n in owed(s, me): s.score[me] += n * roll(s)", "this can be read only once"),
        ("s.score[me] += roll(s) + (Odd(1) == Odd(3))", "Odd has its own __eq__"),
        ("x = roll(s); s.score[me] += x; x = 'word'", "this can be either a number or a word"),
    ],
)
@pytest.mark.slow
def test_what_cannot_compile_runs_as_python_with_its_line_and_reason(line, reason):
    Path("more.py").write_text(
        "import dataclasses\n@dataclasses.dataclass\nclass Odd:\n n: int\n def __eq__(self, other): return True\n"
        "def owed(s, me): return (n for n in [1, 1] if s.score[me] < 6)\n"
    )
    with pytest.warns(PlaytestWarning, match=f"game.py, line 9: {reason}.*runs as Python"):
        game = game_from("score: PerSeat[int]", f"{line}\nif s.score[me] > 5: win(s, me)", before="from more import *")
    assert "master" not in roster_of(game).by_name
    assert set(rows_of(job_for(game), 30)["winner"]) == {0, 1}


def test_a_search_plays_rules_that_run_as_python():
    with pytest.warns(PlaytestWarning, match="print"):
        game = game_from("", "print('hello')\nwin(s, me if choose(s, me, 'win') else 1)")
    assert (rows_of(job_for(game, "search"), 10)["winner"] == 0).all()


@pytest.mark.slow
def test_a_fault_that_the_audit_did_not_meet_is_reported_in_the_authors_terms():
    rules = """
        s.deck.draw_to(s.hand[me], s.rules.drawn)
        if s.rules.spin:
            while s.turn: pass
        if s.rules.hoard:
            for n in range(1000): s.n = len(list(range(1000)))
        if s.rules.drop:
            s.deck.draw()
        s.n = s.hand[me].top.rank
        if s.rules.bonus: bonus = 2
        s.n += bonus + (1 << s.rules.bits) * 0
        if me: win(s, me)
    """
    options = {"drawn": 1, "spin": False, "hoard": False, "drop": False, "bonus": True, "bits": 3}
    game = game_from("deck: Hidden[Pile]; hand: PerSeat[Pile]; n: int", rules, f"options={options}", cards=True)
    faults = {
        "drawn": (0, "line 16: .*None.*drawn = 0"),
        "bonus": (False, "line 18: UnboundLocalError"),
        "spin": (True, "line 11: this loop never ends"),
        "hoard": (True, "line 13: one turn makes lists of over"),
        "bits": (80, r"line 18: this number is too large.*2 \*\* 62"),
        "drop": (True, "line 7: a card that was drawn is now lost"),
    }
    for name, (value, message) in faults.items():
        with pytest.raises(PlaytestError, match=f"game.py, {message}"):
            rows_of(job_for(game, "random", **{name: value}), 5)


def test_a_helper_in_the_file_beside_it_is_compiled_too():
    Path("helpers.py").write_text("def doubled(number):\n    return 2 * number\n")
    game = game_from("", "win(s, doubled(me + 1) - 1)", before="from helpers import doubled")
    assert game.compiles
    assert replay(job_for(game, "random")).winner == replay(as_python(job_for(game, "random"))).winner == 1
