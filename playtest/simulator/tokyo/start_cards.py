"""The option that gives monsters cards before the game begins."""

import re
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.columns import simplified
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.options import Option, as_list, spell
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import each_copy
from playtest.simulator.tokyo.state import MAX_MONSTERS, MAX_START_CARDS

_EXAMPLE = "[jets, wings] for the first monster, or [[jets], [], [wings]] by seat"
_BARE_NAME = re.compile(r"""("(?:[^"\\]|\\.)*")|([^\s,+\[\]"](?:[^,+\[\]"]*[^\s,+\[\]"])?)|\+""")


@dataclass(frozen=True)
class CardsBySeat(Option):
    """This option's value holds a tuple of card names for each seat, up to the last seat that has any."""

    def parse(self, raw: Any) -> tuple[tuple[str, ...], ...]:
        if isinstance(raw, str):
            raw = _BARE_NAME.sub(lambda name: name[1] or (f'"{name[2]}"' if name[2] else ","), raw)
        items = as_list(self.name, raw, _EXAMPLE)
        hands = [items] if all(isinstance(item, str) for item in items) else items
        is_listed = all(isinstance(hand, list | tuple) and all(isinstance(n, str) for n in hand) for hand in hands)
        if not is_listed or len(hands) > MAX_MONSTERS or sum(map(len, hands)) > MAX_START_CARDS:
            limit = f"up to {MAX_START_CARDS} cards"
            raise InputError(f"{self.name} must name {limit}, as in {_EXAMPLE}, not '{spell(items)[:40]}'.")
        while hands and not hands[-1]:
            hands.pop()
        return tuple(tuple(map(simplified, hand)) for hand in hands)

    @property
    def allowed(self) -> str:
        return "names, or a list of them by seat"


def start_cards(rules: Rules) -> list[tuple[int, int]]:
    """List the start cards, each as a seat and a card's number. Seats beyond the number of players get none."""
    hands = rules["start_cards"][: rules.players]
    if not hands:
        return []
    if not rules["cards"]:
        raise InputError("start_cards gives out cards, but the rules say cards = false: change one of them.")
    left, given = dict(enumerate(each_copy(rules.deck))), []
    for seat, wanted in ((seat, find_card(rules.deck, name)) for seat, hand in enumerate(hands) for name in hand):
        number = next((number for number, card in left.items() if card is wanted), None)
        if number is None:
            raise InputError(
                f"start_cards needs more of {wanted.name} than the deck's {wanted.copies}: raise its copies."
            )
        del left[number]
        given.append((seat, number))
    return given
