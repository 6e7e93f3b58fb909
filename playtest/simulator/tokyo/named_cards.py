"""Naming a card in a strategy file."""

from typing import Any, Self

from playtest.simulator.engine.player import Decide
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record, compiled
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import CARDS, card_key
from playtest.simulator.tokyo.state import Action


class CardName(int):
    """A card's name is a number that compiled code can compare with a card, whichever deck is played."""

    text: str

    def __new__(cls, text: str) -> Self:
        if not isinstance(text, str):
            raise InputError(f"a card is named by its name or id in quotes, not by {text!r}.")
        name = super().__new__(cls, card_key(text))
        name.text = text
        return name

    def __getnewargs__(self) -> tuple[str]:  # type: ignore[override]
        return (self.text,)

    def check_rules(self, rules: Rules) -> None:
        """Refuse a name that is neither in the deck nor a printed card, as a slip. A printed card may have been cut."""
        find_card((*CARDS, *rules.deck), self.text)


@compiled
def is_card(view: Record, card: int, name: int) -> bool:
    return 0 <= card < view.rules.card_count and (
        view.rules.deck[card].name == name or view.rules.deck[card].id == name
    )


def buy_list(*names: str) -> Decide:
    """Make a `market` or `opportunist` decision that buys the first of these cards within reach, or else nothing."""
    if not names:
        raise InputError("buy_list needs the name of at least one card.")
    wanted = tuple(map(CardName, names))

    @compiled
    def market(view: Record, choices: Any, bot: Record) -> int:
        for name in wanted:
            for index in range(len(choices)):
                if choices[index].action == Action.BUY and is_card(view, choices[index].card, name):
                    return index
        return 0

    return market
