"""A game is played again from its start, with only one seat's secrets changed. What that seat is shown must not change.

This finds the leaks that begin and end within one turn, such as a card that is shuffled and read in the set-up.
"""

import numpy as np

from playtest.simulator.tabletop.auditing.leaks import compare
from playtest.simulator.tabletop.auditing.random_play import RandomPlay, TurnPoint
from playtest.simulator.tabletop.running.codes import Event, Sight


def _real_game(play: RandomPlay, seat: int, most_turns: int) -> tuple[list[list[TurnPoint]], list[np.ndarray]]:
    """Play a random game. Return its turns and, for each shuffle, which cards the seat came to know after it."""
    known_since: list[np.ndarray] = []
    turns: list[list[TurnPoint]] = []

    def note_what_is_known(kind: int, detail: int) -> None:
        known = play.memory["cards"]["known"][0] >> seat & 1 == 1
        for each in known_since:
            each |= known
        if kind == Event.SHUFFLE:
            known_since.append(known)

    play.on_event = note_what_is_known
    while len(turns) < most_turns and not play.core.ending:
        turns.append(play.noted_turn([]))
        note_what_is_known(Event.END, 0)
    return turns, known_since


def _change_the_shuffles(play: RandomPlay, known_since: list[np.ndarray]) -> None:
    """From now on, have each shuffle also trade the faces of those of its cards that the seat will never know."""
    shuffles, kinds = iter(known_since), play.memory["cards"]["kind"][0]

    def trade_faces(kind: int, detail: int) -> None:
        known = next(shuffles, None) if kind == Event.SHUFFLE else None
        if known is not None and play.core.piles[detail].sight != Sight.PUBLIC:
            pile = play.core.piles[detail]
            tokens = [token for token in pile.cards[: pile.count] if not known[token]]
            kinds[tokens] = kinds[sorted(tokens, key=lambda token: play.luck.random())]

    play.on_event = trade_faces


def _leak_in_another_world(play: RandomPlay, turns: list[list[TurnPoint]], seat: int) -> str:
    for real in turns:
        script = [each.answer + 1 if each.is_secret and each.seat != seat else each for each in real]
        play.fooled = seat
        try:
            other = play.noted_turn(script)
        except Exception:  # the other world may be one that the rules could never reach
            return ""
        found = compare(play, real, other, seat)
        if not found.look_alike:
            return found.leak
        play.restore(other[-1].state)
    return ""


def leak_in_a_whole_game(play: RandomPlay, seat: int, most_turns: int) -> str:
    """Play a game twice, for so many turns at most, and describe any leak to this seat."""
    play.new_game()
    start, listener = play.saved(), play.on_event
    try:
        turns, known_since = _real_game(play, seat, most_turns)
        play.restore(start)
        _change_the_shuffles(play, known_since)
        return _leak_in_another_world(play, turns, seat)
    finally:
        play.on_event = listener
