"""Valuing cards that are drafted: each seat's first pick from a fresh hand is made at random.

Being dealt such a card says little, since the hand is passed on, and a poor card ends up with somebody else.
"""

from playtest.reports.measure.cards import DRAW
from playtest.reports.tabletop.dealing import note_arrival, note_candidate
from playtest.reports.tabletop.deck_survey import note_hands_offered
from playtest.reports.tabletop.rooms import ROOMS, room_for
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import STREAM, derive, random_below
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import CORE, MAX_CARDS, NONE
from playtest.simulator.tabletop.running.observation import pile_bit
from playtest.simulator.tabletop.running.offered import card_in_hand


@compiled
def _list_fresh_choices(core: Record, notes: Record) -> int:
    """Put the choices of drafted cards in `core.scratch`, and count them. Count none if any was on offer before."""
    count, hands, is_fresh = 0, 0, True
    for choice in range(min(core.offered_count, MAX_CARDS)):
        token = card_in_hand(core, choice)
        if token != NONE and not core.intervention.untested[core.cards[token].kind]:
            core.scratch[count] = choice
            count += 1
            hands |= pile_bit(core.cards[token].pile)
            is_fresh = is_fresh and not notes.was_offered[token]
    note_hands_offered(core, notes, hands)
    return count if is_fresh else 0


@compiled
def _pick_at_random(core: Record, notes: Record, decision: int, answer: int) -> int:
    seat, count = core.visible.seat, _list_fresh_choices(core, notes)
    if count < 2:
        return answer
    for choice in core.scratch[:count]:
        note_candidate(notes.draws[core.cards[card_in_hand(core, choice)].kind], seat, count)
    notes.picks += 1
    notes.stream.counter = derive(luck(core.session, Luck.STUDY), notes.picks)
    pick = int(core.scratch[random_below(notes.stream, count)])
    note_arrival(notes.draws[core.cards[card_in_hand(core, pick)].kind], seat)
    return pick


_WATCHERS = {
    room: Entry(
        _pick_at_random,
        CORE,
        record_type(picks="i8", stream=STREAM, draws=(DRAW, room), was_offered=("i1", MAX_CARDS)),
        int,
        int,
    )
    for room in ROOMS
}


def watcher_for(rules: Rules) -> Entry:
    return _WATCHERS[room_for(rules)]
