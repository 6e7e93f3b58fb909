"""The check of a learned bot, and the evaluation that it shares with training.

In the small games the one right answer is yes. `search` always finds it, and `random` gives it half of the time.
"""

import pytest
from tabletop_games import game_from

from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.learning import checking, evaluation
from playtest.strategies.learning.checking import check
from playtest.strategies.learning.evaluation import evaluate
from playtest.strategies.loading.recipes import load_player

_TAKING = """
s.taken[me] = choose(s, me, 'take')
if me == 1: finish(s, [s.taken[0] - s.taken[1], s.taken[1] - s.taken[0]])
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*reading '")
@pytest.mark.parametrize(
    ("parts", "gain", "result", "even"),
    [
        # A team of search wins whenever it goes first, and half of the time when it goes second.
        (("", "if choose(s, me, 'win'): win(s, me)", "players=4, teams=2"), 0.25, 0.75, 0.5),
        (("", "if choose(s, me, 'win'): win(s)\nlose(s)", "players=2, cooperative=True"), 0.5, 1, 0.5),
        # It takes one chip to random's half, of the five that can be paid.
        (("taken: PerSeat[int]", _TAKING, "players=2, payouts='chips', most_paid=5"), 0.1, 0.5, 0),
        # Half of its games are won, and the rest are shared.
        (("taken: PerSeat[int]", _TAKING, "players=2"), 0.25, 0.75, 0.5),
    ],
    ids=["teams", "one table", "payouts", "shared wins"],
)
def test_a_better_rival_gains_what_the_rules_give_it(parts, gain, result, even):
    rules = load_rules(game_from(*parts))
    weak, strong = load_player(rules.game, "random"), load_player(rules.game, "search:budget=20")
    found = check(weak, [strong, weak], rules, 1, 0.03, 1)
    better, same = found.rivals
    assert (found.winners, better.name) == ([better], strong.name)
    assert better.low < gain < better.high
    assert same.low <= 0 <= same.high <= 0.03
    trial = evaluate(strong, weak, rules, 1, 0.1, 1)
    assert (trial.estimate, trial.fair_share) == pytest.approx((result, even), abs=0.04)


def test_a_rivals_result_depends_neither_on_the_threads_nor_on_the_other_rivals(monkeypatch):
    monkeypatch.setattr(checking, "LOOK_SECONDS", (0.01, 0.02))
    rules = load_rules("monkey")
    greedy, planner, random = (load_player(rules.game, name) for name in ("greedy", "planner", "random"))
    together = check(greedy, [random, planner], rules, 1, 0.02, 2)
    assert together.rivals[1:] == check(greedy, [planner], rules, 1, 0.02, 1).rivals


def test_only_a_rival_near_the_tolerance_gets_a_second_look(monkeypatch):
    looks, play = [], evaluation.OneAgainstCopies.play

    def counted(contest, deals, threads):
        looks.append(deals)
        return play(contest, deals, threads)

    monkeypatch.setattr(evaluation.OneAgainstCopies, "play", counted)
    monkeypatch.setattr(checking, "LOOK_SECONDS", (0.0005, 0.05))
    rules = load_rules("monkey")
    greedy, planner = (load_player(rules.game, name) for name in ("greedy", "planner"))
    (clear,) = check(greedy, [planner], rules, 1, 0.01, 1).rivals
    assert len(looks) == 1
    looks.clear()
    (near,) = check(greedy, [planner], rules, 1, clear.estimate, 1).rivals
    assert len(looks) == 2
    assert near.high - near.low < clear.high - clear.low


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*reading '")
def test_a_rival_that_is_too_slow_for_the_usual_looks_can_still_be_shown_ahead(monkeypatch):
    """Whoever picks the right one of a hundred numbers wins. If both do, or neither, they share the win."""
    turn = """
        s.right[me] = choose(s, me, 'pick', range(100)) == 37
        if me == 1: finish(s, [int(s.right[0]), int(s.right[1])])
    """
    rules = load_rules(game_from("right: PerSeat[bool]", turn, "players=2"))
    weak, strong = load_player(rules.game, "random"), load_player(rules.game, "search:budget=1000")
    contest = evaluation.OneAgainstCopies(rules, strong, weak, weak, 1)
    one_deal = 1 / contest.deals_in(1)
    monkeypatch.setattr(checking, "LOOK_SECONDS", (1.1 * one_deal, 2.1 * one_deal, 3.1 * one_deal))
    assert [each.name for each in check(weak, [strong], rules, 1, 0.02, 1).winners] == [strong.name]
