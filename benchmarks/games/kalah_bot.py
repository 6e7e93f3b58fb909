"""A steady player of Kalah. It pictures each move, any extra turns that follow, and the rival's best answer.

A board here is 14 numbers from the mover's side: six pits, the mover's store, the rival's pits and the rival's store.
"""

import numpy as np

PITS = 6
STORE, RIVALS_STORE = PITS, 2 * PITS + 1
WEIGHTS = {"hoarding": 0.25}  # what a seed on its own side is worth, beside one in the store


def board_of(view):
    board = np.zeros(RIVALS_STORE + 1, np.int64)
    for pit in range(PITS):
        board[pit] = view.pits[view.seat * PITS + pit]
        board[STORE + 1 + pit] = view.pits[(1 - view.seat) * PITS + pit]
    board[STORE], board[RIVALS_STORE] = view.store[view.seat], view.store[1 - view.seat]
    return board


def turned_round(board):
    return np.concatenate((board[STORE + 1 :], board[: STORE + 1]))


def on_side(board):
    return board[:STORE].sum()


def on_rivals_side(board):
    return board[STORE + 1 : RIVALS_STORE].sum()


def is_over(board):
    return on_side(board) == 0 or on_rivals_side(board) == 0


def lead(board, hoarding):
    weight = 1.0 if is_over(board) else hoarding
    return board[STORE] - board[RIVALS_STORE] + weight * (on_side(board) - on_rivals_side(board))


def earns_turn(board, pit):
    return board[pit] % RIVALS_STORE == STORE - pit


def sown(before, pit):
    board, place = before.copy(), pit
    board[pit] = 0
    for _ in range(before[pit]):
        place = (place + 1) % RIVALS_STORE
        board[place] += 1
    opposite = 2 * PITS - place
    if place < STORE and board[place] == 1 and board[opposite] > 0:
        board[STORE] += 1 + board[opposite]
        board[place] = board[opposite] = 0
    return board


def obvious_move(board, hoarding):
    """Return the pit nearest the store that earns a turn, or else the one that gains most at once."""
    best, best_lead = 0, -1000.0
    for pit in range(PITS - 1, -1, -1):
        if earns_turn(board, pit):
            return pit
        if board[pit] > 0:
            after = lead(sown(board, pit), hoarding)
            if after > best_lead:
                best, best_lead = pit, after
    return best


def after_turns(board, pit, hoarding):
    """Return the board after a move, and after the obvious moves in any extra turns."""
    while True:
        goes_again = earns_turn(board, pit)
        board = sown(board, pit)
        if not goes_again or is_over(board):
            return board
        pit = obvious_move(board, hoarding)


def lead_after_answer(board, hoarding):
    if is_over(board):
        return lead(board, hoarding)
    theirs, worst = turned_round(board), 1000.0
    for pit in range(PITS):
        if theirs[pit] > 0:
            worst = min(worst, -lead(after_turns(theirs, pit, hoarding), hoarding))
    return worst


def choose(view, choices, bot):
    board, hoarding = board_of(view), bot.weights.hoarding
    best, best_lead = 0, -1000.0
    for index in range(len(choices)):
        outcome = lead_after_answer(after_turns(board, choices[index], hoarding), hoarding)
        if outcome >= best_lead:
            best, best_lead = index, outcome
    return best
