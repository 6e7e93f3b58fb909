"""A Versatile Monkey strategy. Try it with:  playtest tournament monkey -s my_bot.py -s greedy -s planner"""

from playtest.simulator.monkey import BOMB

PLAYTEST_FORMAT = 1
WEIGHTS = {"bomb_thrift": 1.5}


def play(view, moves, bot):
    """Return the number of a move: here, the one that sheds most tiles while saving bombs and monkeys."""
    best, best_score = 0, -1000.0
    for index in range(len(moves)):
        move = moves[index]
        score = move.tiles - 0.5 * move.monkeys - bot.weights.bomb_thrift * move.uses[BOMB]
        if move.tiles == view.hand_sizes[view.seat]:
            return index
        if score > best_score:
            best, best_score = index, score
    return best
