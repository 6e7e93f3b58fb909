"""Once the draws are over, the planner and the expert keep their tiles playable and take a sure run-out."""

import random
from collections import Counter

import pytest
from monkey_referee import legal_moves
from support import job_for, written

from playtest.simulator.engine.replay import replay
from playtest.simulator.monkey.options import box
from playtest.simulator.monkey.words import tile_name

BOTS = ["planner", "expert:budget=20"]


def played(bot, hands, options, turns=None, **position):
    job = job_for("monkey", bot, "greedy", players=len(hands), **options)
    return replay(job, 0, written({"hands": hands, "pile": "", **position}), turns)


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(
    ("hands", "table", "options"),
    [
        pytest.param(["4 B M", "4 5 8"], {}, {}, id="a bomb, then a pair with the monkey"),
        pytest.param(["4 B M", "4 5 8"], {"table": "3"}, {"lead_bombs": False}, id="a bomb as the answer"),
        pytest.param(["4 9 M M", "5 10"], {}, {"monkeys_alone": True}, id="two monkeys"),
        pytest.param(["2 2 2 3 4", "5 6 6 B"], {}, {"single": False}, id="a run that leaves a pair"),
    ],
)
def test_a_sure_run_out_is_taken(bot, hands, table, options):
    game = played(bot, hands, options, **table)
    assert game.winner == 0
    assert game.state["hands"][1] == hands[1].split()


def test_of_two_sure_run_outs_the_bomb_is_led():
    assert played("planner", ["4 B M", "4 5 8"], {}, turns=1).state["hands"][0] == ["4", "M"]


RULE_SETS = [
    {},
    {"monkeys_alone": True},
    {"lead_bombs": False},
    {"single": False},
    {"single": False, "pair": False, "lead_bombs": False},
    {"beats_bombs": "bombs", "wrap": True},
    {"beats_bombs": "meld", "max_step": 2},
    {"new_shapes": [[2, 1], [1, 0, 1]], "meld": False},
]


def without(hand, used):
    return tuple(sorted((Counter(hand) - Counter(used)).elements()))


def deals(options):
    """Small endgames with few ranks, so that plays often meet."""
    options = {**options, "ranks": 5, "copies": 3, "bombs": 3}
    rules, luck = job_for("monkey", "greedy", **options).rules, random.Random(1)
    tiles = [tile_name(kind) for kind, count in box(rules).items() for _ in range(count)]
    for _ in range(40):
        dealt, size = luck.sample(tiles, luck.randint(7, 9)), luck.randint(3, 5)
        yield rules, options, tuple(sorted(dealt[:size])), dealt[size:]


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("options", RULE_SETS, ids=str)
@pytest.mark.slow
def test_every_run_out_that_the_referee_finds_is_taken(bot, options):
    def runs_out(rules, hand, rival):
        for shape, declared, used in legal_moves(rules, hand, None):
            unanswered = all(answer[0] == "pass" for answer in legal_moves(rules, rival, (shape, declared)))
            if len(used) == len(hand) or (unanswered and runs_out(rules, without(hand, used), rival)):
                return True
        return False

    sure = [deal for deal in deals(options) if runs_out(deal[0], *deal[2:])]
    assert sure
    for _, all_options, hand, rival in sure:
        game = played(bot, [list(hand), rival], all_options)
        assert (game.winner, len(game.state["hands"][1])) == (0, len(rival)), (hand, rival)


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("options", RULE_SETS, ids=str)
@pytest.mark.slow
def test_no_lead_strands_a_tile_needlessly(bot, options):
    def playable(rules, hand):
        # Bombs that may not be led can still answer a play of their size.
        moves = legal_moves(rules.changed({"lead_bombs": True}), hand, None)
        moves = [used for _, _, used in moves if len(used) > 1 or rules["single"] or rules["lead_bombs"]]
        return not hand or any(playable(rules, without(hand, used)) for used in moves)

    for rules, all_options, hand, rival in deals(options):
        if any(playable(rules, without(hand, used)) for _, _, used in legal_moves(rules, hand, None)):
            left = played(bot, [list(hand), rival], all_options, turns=1).state["hands"][0]
            assert playable(rules, left), (hand, rival)


@pytest.mark.parametrize("bot", BOTS)
def test_it_passes_rather_than_strand_a_monkey(bot):
    assert played(bot, ["4 M", "5 9 9"], {}, turns=1, table="3").state["hands"][0] == ["4", "M"]
