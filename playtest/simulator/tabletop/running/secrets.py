"""Dealing a fork afresh: what one seat does not know, for a bot; or what nobody has looked at yet, for a critic."""

from playtest.simulator.engine.streams import derive, random_below
from playtest.simulator.engine.trail import TRAIL
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.running.core import core_of
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.numbers import seen_by, slot_in
from playtest.simulator.tabletop.running.observation import label
from playtest.simulator.tabletop.running.stores import overwrite, seen_of

_ANY_PICK = 1 << 40  # it is taken modulo the number of choices
_TRIES = 24  # for a sample that fits the seat's own secrets, as the seats sat; and as many again with them moved round


@inlined
def _group_of(core: Record, card: Record) -> int:
    """Return a label that is shared by the cards which may trade faces, or 0 if this card keeps its own.

    For a critic these come from one shuffle. That must be of an earlier turn, or the rules may still hold one of them.
    """
    if not core.stratum:
        return int(card.mixes[core.visible.seat])
    return int(card.shuffle) if card.shuffle <= label(core.shuffles_before_turn) else 0


@compiled
def _redeal_cards(core: Record, luck: Record) -> None:
    """Each card of a group trades faces with a random one of those in its group that have been dealt so far."""
    dealt, count = core.scratch, 0
    for token in range(core.card_count):
        card = core.cards[token]
        group = _group_of(core, card)
        if group:
            dealt[count] = token
            count += 1
            other = core.cards[dealt[random_below(luck, count)]]
            while _group_of(core, other) != group:
                other = core.cards[dealt[random_below(luck, count)]]
            card.kind, other.kind = other.kind, card.kind


@inlined
def _samples_for_this_turn(core: Record) -> tuple[int, int]:
    """Return the first of the samples to draw from, and their number. Earlier ones may predate a secret."""
    turns = core.settings.sample_turns
    first, count = 0, (length(core, turns) + 1) // 2
    while first + count < length(core, turns) and item(core, turns, first) < core.visible.turn - 1:
        first += 1
    return first, count


@inlined
def _sampled(core: Record, about: Record, sample: int, seat: int, index: int) -> int:
    seats = core.session.players if about.per_seat else 1
    return item(core, about.samples, (sample * seats + seat % seats) * about.width + index)


@inlined
def _sampled_store(core: Record, place: int, sample: int, shift: int) -> int:
    """Return a list of the numbers that a store held in a sample, with its seats moved by `shift`."""
    owner = core.settings.stores[place].owner
    other = place if owner < 0 else place - owner + (owner + shift) % core.session.players
    return item(core, core.settings.stores[other].samples, sample)


@compiled
def _misfits(core: Record, sample: int, shift: int) -> int:
    """Count the deciding seat's private numbers that differ in a sample, with its seats moved by `shift`."""
    seat, count = core.visible.seat, 0
    for about in core.settings.fields[: core.settings.field_count]:
        for index in range(about.width if about.sight == Sight.PRIVATE and not about.sides else 0):
            count += _sampled(core, about, sample, seat + shift, index) != slot_in(core, about, seat, index).value
    for place in range(core.settings.store_count):
        shape, store = core.settings.stores[place], core.stores[place]
        if shape.sight == Sight.PRIVATE and shape.owner == seat:
            sampled = _sampled_store(core, place, sample, shift)
            count += abs(length(core, sampled) - store.count)
            for index in range(min(length(core, sampled), store.count)):
                count += item(core, sampled, index) != store.numbers[index]
    return count


@compiled
def _fitting_sample(core: Record, luck: Record) -> tuple[int, int]:
    """Return a sample of all the secret numbers, and a shift of its seats, that fits the deciding seat's own secrets.

    One sample serves every seat and field, so a game with one traitor is never imagined with two. It is -1 if there are
    no samples.
    """
    first, count = _samples_for_this_turn(core)
    best, best_shift, fewest = -1, 0, 0
    for attempt in range(2 * _TRIES if count else 0):
        sample = first + random_below(luck, count)
        shift = random_below(luck, core.session.players) if attempt >= _TRIES else 0
        misfits = _misfits(core, sample, shift)
        if best < 0 or misfits < fewest:
            best, best_shift, fewest = sample, shift, misfits
        if not fewest:
            break
    return best, best_shift


@compiled
def _redeal_fields(core: Record, luck: Record) -> None:
    sample, shift = _fitting_sample(core, luck)
    for about in core.settings.fields[: core.settings.field_count]:
        for seat in range(core.session.players if about.per_seat else 1):
            for index in range(0 if seen_by(about, seat) >> core.visible.seat & 1 else about.width):
                cell = slot_in(core, about, seat, index)
                if about.sides:
                    cell.value = 1 + random_below(luck, about.sides) if cell.value else 0
                else:
                    cell.value = about.initial if sample < 0 else _sampled(core, about, sample, seat + shift, index)
    for place in range(core.settings.store_count):
        shape = core.settings.stores[place]
        if shape.owner < core.session.players and not seen_of(shape) >> core.visible.seat & 1:
            numbers = shape.initial if sample < 0 else _sampled_store(core, place, sample, shift)
            overwrite(core, core.stores[place], numbers)
    core.is_dealt_afresh = True


@compiled
def redeal_for_seat(core: Record, luck: Record) -> None:
    """Deal afresh all that the deciding seat does not know, in a way that fits what it does."""
    _redeal_cards(core, luck)
    _redeal_fields(core, luck)
    for seat in range(core.session.players):
        core.picks[seat] = random_below(luck, _ANY_PICK)


@compiled
def redeal(state: Record, luck: Record) -> None:
    core = core_of(state)
    # A fork of a fork first repeats the deal of the game that it came from.
    is_repeated = address_of(luck) == address_of(record_at(core.session.trail, TRAIL).repeat_luck)
    if is_repeated or not (core.looking_ahead or core.next_stratum):
        redeal_for_seat(core, luck)
        if core.plays_blindly and not is_repeated:
            core.is_observed = False
    elif core.next_stratum:
        core.stratum, core.met_chance = core.next_stratum, False
        luck.counter = derive(luck.counter, core.stratum)
        _redeal_cards(core, luck)
    # A look-ahead needs no deal, since it halts before it reads anything that its seat does not know.
