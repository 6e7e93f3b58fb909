"""Finding out which column of a designer's cards is the price, and whether each deck is chosen from or dealt."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from playtest.reports.measure.cards import DeckRoles, DeckSurvey
from playtest.reports.statistics.rows import grouped
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.columns import simplified
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import count_bits
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import layout_of
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import CORE, MAX_CARDS, MAX_PILES, NONE
from playtest.simulator.tabletop.running.observation import pile_bit
from playtest.simulator.tabletop.running.offered import card_for_sale, card_in_hand

_USUAL_PRICES = ("cost", "price")
_GAMES_A_FORK = 0.8
_OFTEN = 0.5
_SEVERAL, _SEVERAL_IF_DEAREST = 2.25, 1.25  # copies, on average
_KIND = record_type(offers="i4", dealt="i4", turned_up="i4", handed_on="i4", passed="i4", taken="i4", takers="i4")
"""Each of the first four counts cards that no seat has had yet: offered from a shared pile, come straight to a seat,
lying face up for all, and come to a seat from there without being chosen. `passed` counts those that
one seat has left when it picked from its hand, and that then went to another's."""
_NOTES = record_type(
    kinds=(_KIND, MAX_CARDS),
    is_used=("i1", MAX_CARDS),
    was_on_show=("i1", MAX_CARDS),
    holders=("u1", MAX_CARDS),  # a mask of the seats in whose hands it has been
    was_offered=("i1", MAX_CARDS),  # from a hand, as is the next
    was_picked=("i1", MAX_CARDS),
    shops=("i4", MAX_PILES * MAX_PILES),  # the offers from each pile, for each pile in which cards start
)


def pricing(rules: Rules, named: str) -> DeckRoles:
    sheets, columns = layout_of(rules.game).sheets, {each.name: each for each in layout_of(rules.game).columns.own}
    whole = [name for name, column in columns.items() if column.holds == Sort.NUMBER]
    name = simplified(named) or next((each for each in _USUAL_PRICES if each in whole), "")
    if named and name not in whole:
        problem = "does not hold whole numbers" if name in columns else "is not one of the cards' columns"
        raise InputError(f"The price cannot be '{named}', which {problem}: {suggest(name, whole)}")
    with_it = [sheet for sheet in sheets.each if any(column.name == name for column in sheet.columns.own)]
    return DeckRoles(name, frozenset(card.id for card in rules.deck if sheets.sheet_of(card) not in with_it))


@compiled
def _note_holder(notes: Record, token: int, kind: int, seat: int) -> None:
    before = notes.holders[token]
    notes.holders[token] = before | 1 << seat
    is_second_holder = count_bits(before) == 1 and not before >> seat & 1
    was_left = notes.was_offered[token] and not notes.was_picked[token]
    notes.kinds[kind].passed += is_second_holder and was_left


@compiled
def note_hands_offered(core: Record, notes: Record, hands: int) -> None:
    """Copies of a card are offered as one, so all the cards of a hand count as offered. `hands` is a mask of piles."""
    for place in range(core.pile_count):
        if hands & pile_bit(place):
            hand = core.piles[place]
            for token in hand.cards[: hand.count]:
                notes.was_offered[token] = True


@compiled
def _note_pick(core: Record, notes: Record, answer: int) -> None:
    hands = 0
    for choice in range(core.offered_count):
        token = card_in_hand(core, choice)
        if token != NONE:
            hands |= pile_bit(core.cards[token].pile)
            notes.was_picked[token] |= choice == answer
    note_hands_offered(core, notes, hands)


@compiled
def _watch_decks(core: Record, notes: Record, decision: int, answer: int) -> int:
    for choice in range(core.offered_count):
        token = card_for_sale(core, choice)
        if token != NONE and not notes.is_used[token]:
            card = core.cards[token]
            notes.kinds[card.kind].offers += 1
            notes.shops[core.settings.kinds[card.kind].pile * MAX_PILES + card.pile] += 1
            if choice == answer:
                notes.is_used[token] = True
                notes.kinds[card.kind].taken += 1
                notes.kinds[card.kind].takers |= 1 << core.visible.seat
    for token in range(core.card_count):
        card = core.cards[token]
        if card.pile >= 0 and core.piles[card.pile].sight == Sight.PRIVATE:
            _note_holder(notes, token, card.kind, core.piles[card.pile].owner)
        if card.pile >= 0 and not notes.is_used[token]:
            pile, kind = core.piles[card.pile], notes.kinds[card.kind]
            if pile.owner >= 0:
                notes.is_used[token] = True
                kind.handed_on += notes.was_on_show[token]
                kind.dealt += not notes.was_on_show[token]
            elif pile.sight == Sight.PUBLIC and not notes.was_on_show[token]:
                notes.was_on_show[token] = True
                kind.turned_up += 1
    _note_pick(core, notes, answer)
    return answer


def _count(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    notes = rows[0]["notes"]
    kinds = notes["kinds"][:, : len(jobs[0].rules.deck)]
    tally = {
        name: kinds[name].sum(axis=0, dtype="i8")
        for name in ("offers", "dealt", "turned_up", "handed_on", "passed", "taken")
    }
    takers = sum((kinds["takers"] >> seat & 1).sum(axis=0, dtype="i8") for seat in range(jobs[0].rules.players))
    return {**tally, "takers": np.asarray(takers), "shops": notes["shops"].sum(axis=0, dtype="i8")}


def _staples(tally: Tally, rules: Rules, roles: DeckRoles) -> frozenset[str]:
    """Find the cards that players take several of. Fewer will do for a deck's one dearest card, which has no rival."""
    prices, staples = roles.prices_in(rules), set()
    for card, taken, takers in zip(rules.deck, tally["taken"], tally["takers"], strict=True):
        if card.id in roles.dealt or card.id not in prices or takers < _OFTEN * tally["deals"] * rules.players:
            continue
        peers = [other.id for other in rules.deck if other.copies and roles.deck_of(other) == roles.deck_of(card)]
        is_dearest = all(prices[other] < prices[card.id] for other in peers if other != card.id)
        if taken > takers * (_SEVERAL_IF_DEAREST if is_dearest else _SEVERAL):
            staples.add(card.id)
    return frozenset(staples)


def _roles(tally: Tally, rules: Rules, priced: DeckRoles) -> DeckRoles:
    """A deck is chosen from if most of its kinds are offered more often than they come unasked."""
    layout, arrivals = layout_of(rules.game), tally["dealt"] + tally["handed_on"]
    decks = {card.id: layout.sheets.sheet_of(card).name for card in rules.deck}
    dealt, turned_up, drafted, shops = set[str](), set[str](), set[str](), dict[str, int]()
    for kinds in grouped(range(len(rules.deck)), lambda kind: decks[rules.deck[kind].id]).values():
        ids = [rules.deck[kind].id for kind in kinds]
        if np.sign(tally["offers"][kinds] - arrivals[kinds]).sum() > 0:
            offers = tally["shops"].reshape(MAX_PILES, MAX_PILES)[layout.starting_pile(rules.deck[kinds[0]]).place]
            shops |= dict.fromkeys(ids, int(offers.argmax()))
            continue
        dealt.update(ids)
        if tally["turned_up"][kinds].sum() > tally["dealt"][kinds].sum():
            turned_up.update(ids)
        is_passed_on = tally["passed"][kinds].sum() > _OFTEN * tally["dealt"][kinds].sum()
        if is_passed_on and not rules.game.objective.is_cooperative:  # which swaps a card in the deck instead
            drafted.update(ids)
    forks = _GAMES_A_FORK * int(tally["takers"].sum()) / int(tally["deals"]) / rules.players
    roles = dataclasses.replace(
        priced,
        dealt=frozenset(dealt),
        turned_up=frozenset(turned_up),
        drafted=frozenset(drafted),
        decks=decks,
        shops=shops,
    )
    return dataclasses.replace(roles, staples=_staples(tally, rules, roles), forks=forks)


SURVEY = DeckSurvey(Entry(_watch_decks, CORE, _NOTES, int, int), _count, _roles)
