"""Compiled rules play exactly as the author's own Python does."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from support import job_for, rows_of
from tabletop_games import EVERYTHING, EXAMPLES, game_from, loaded

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import PlaytestError, PlaytestWarning
from playtest.strategies.roster import roster_of


def as_python(job):
    return dataclasses.replace(job, rules=dataclasses.replace(job.rules, game=job.rules.game.as_python))


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 4, "mode": "wild", "hand": [5, 2, 3]}])
def test_every_word_of_the_kit_and_of_python_that_compiles(options):
    job = job_for(loaded(EVERYTHING), "random", **options)
    for game in range(12):
        assert replay(job, game) == replay(as_python(job), game)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example(name):
    job = job_for(loaded(EXAMPLES[name]), "random")
    assert np.array_equal(rows_of(job, 20), rows_of(as_python(job), 20))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("s.score[me] += len({roll(s), roll(s)})", "a set cannot be compiled"),
        ("s.score[me] += len(f'{roll(s, 20)}')", "text that is made during play"),
        ("s.score[me] += divmod(roll(s), 2)[0]", r"divmod\(\) cannot be compiled"),
        ("s.score[me] += choose(s, me, 'go', [(1, 2), (3, 0)])[0]", "the options must be cards, numbers"),
        ("g = (x for x in range(roll(s))); s.score[me] += sum(g) + sum(g)", "this can be read only once"),
        ("s.score[me] += roll(s) + ((me - me) is False)", "'is' compiles only with None"),
        ("a = [1]; b = a; b.append(None); s.score[me] += roll(s) + bool(a[1])", "this list holds a number"),
        ("x = roll(s) / 2; x = round(x); s.score[me] += x", "score cannot hold a fraction"),
        ("x = roll(s); s.score[me] += x; x = 'word'", "this can be either a number or a word"),
    ],
)
def test_what_cannot_compile_runs_as_python_with_its_line_and_reason(line, reason):
    with pytest.warns(PlaytestWarning, match=f"game.py, line 9: {reason}.*runs as Python"):
        game = game_from("score: PerSeat[int]", f"{line}\nif s.score[me] > 5: win(s, me)")
    assert "master" not in roster_of(game).by_name
    assert set(rows_of(job_for(game), 30)["winner"]) == {0, 1}


def test_a_search_plays_rules_that_run_as_python():
    with pytest.warns(PlaytestWarning, match="print"):
        game = game_from("", "print('hello')\nwin(s, me if choose(s, me, 'win') else 1)")
    assert (rows_of(job_for(game, "search"), 10)["winner"] == 0).all()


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
        "hoard": (True, "line 7: one turn makes lists of over"),
        "drop": (True, "line 7: a card that was drawn is now lost"),
    }
    for name, (value, message) in faults.items():
        with pytest.raises(PlaytestError, match=f"game.py, {message}"):
            rows_of(job_for(game, "random", **{name: value}), 5)
    with pytest.raises(PlaytestError, match=r"only once compiled. Keep whole numbers below 2 \*\* 62"):
        rows_of(job_for(game, "random", bits=80), 5)


def test_a_helper_in_the_file_beside_it_is_compiled_too():
    Path("helpers.py").write_text("def doubled(number):\n    return 2 * number\n")
    game = game_from("", "win(s, doubled(me + 1) - 1)", before="from helpers import doubled")
    assert game.compiles
    assert replay(as_python(job_for(game, "random"))).winner == 1
