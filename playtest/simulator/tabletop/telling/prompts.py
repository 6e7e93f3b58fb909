"""A question, as it is put to a person."""

from collections.abc import Hashable

from playtest.simulator.jit import Record
from playtest.simulator.model.declaration import Prompt
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Sight, Sort, text_of
from playtest.simulator.tabletop.running.core import NONE, core_of
from playtest.simulator.tabletop.running.lists import extent
from playtest.simulator.tabletop.running.parts import part_at, part_count, wording_of
from playtest.simulator.tabletop.telling.table import counters_on, shared_fields
from playtest.simulator.tabletop.telling.wording import Wording, name_of
from playtest.simulator.tabletop.writing.layout import Layout
from playtest.simulator.tabletop.writing.wordings import filled_in

Parts = list[tuple[int, int]]


def _parts_of(state: Record, handle: int) -> Parts:
    return [part_at(core_of(state), handle, index) for index in range(part_count(core_of(state), handle))]


def _offered(state: Record) -> list[Parts]:
    """List the sort and the value of each part of each option. Most options have just one."""
    if state.offered_parts != NONE:
        return [_parts_of(state, each) for each in state.lists[extent(core_of(state), state.offered_parts)].tolist()]
    return [[(int(state.offered_sort), each)] for each in state.lists[extent(core_of(state), state.offered)].tolist()]


def _tokens_in(parts: Parts) -> list[int]:
    return [number for sort, number in parts if sort == Sort.CARD and number != NONE]


def _in_words(words: Wording, state: Record, parts: Parts) -> list[str]:
    return words.values((sort, state.cards[n].kind if sort == Sort.CARD and n != NONE else n) for sort, n in parts)


def describe_choices(layout: Layout, state: Record, rules: Rules, decision: int, count: int) -> list[str]:
    return [*(", ".join(_in_words(Wording(layout, rules), state, each)) for each in _offered(state)), "pass"][:count]


def _about_cards(words: Wording, state: Record, parts: Parts, says_where: bool) -> str:
    told: list[str] = []
    for token in _tokens_in(parts):
        card = state.cards[token]
        where = [f"in {name_of(*words.layout.piles[card.pile])}"] if says_where and card.pile >= 0 else []
        text = words.layout.sheets.card_text(words.rules.deck[card.kind])
        told += filter(None, [text, *where, *counters_on(words, state, token)])
    return "; ".join(told)


def _first_alike(state: Record, options: list[Parts], labels: list[Hashable]) -> list[int]:
    """For each option, give the first that comes to the same. A card's place in a face-up row may matter."""
    firsts, alike = dict[Hashable, int](), list[int]()
    for position, (parts, label) in enumerate(zip(options, labels, strict=False)):
        places = [state.cards[token].pile for token in _tokens_in(parts)]
        is_in_a_row = any(place >= 0 and state.piles[place].sight == Sight.PUBLIC for place in places)
        if is_in_a_row and (not position or labels[position - 1] != label):
            firsts[label] = position
        alike.append(firsts.setdefault(label, position))
    return alike


def prompt(layout: Layout, state: Record, rules: Rules, decision: int, count: int) -> Prompt:
    words, question, options = Wording(layout, rules), text_of(state.visible.question), _offered(state)
    if (wording := wording_of(core_of(state), state.visible.question)) != NONE:
        question = filled_in(question, _in_words(words, state, _parts_of(state, wording))[1:])
    question = question[:1].upper() + question[1:] + ("" if question[-1:] in "?.:!" else "?")
    choices = describe_choices(layout, state, rules, decision, count)
    piles = {int(state.cards[token].pile) for parts in options for token in _tokens_in(parts)}
    details = [_about_cards(words, state, parts, len(piles) > 1) for parts in options]
    alike = _first_alike(state, options, list(zip(choices, details, strict=False)))
    scene = shared_fields(layout, state, rules, int(state.visible.seat))
    return Prompt(question, choices, scene, [*details, ""][:count], [*alike, len(options)][:count])
