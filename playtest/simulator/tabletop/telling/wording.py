"""The words for a game's seats, fields and values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Form, Sort, text_for_readers
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.stores import FACE_DOWN
from playtest.simulator.tabletop.writing.annotations import Item, Part
from playtest.simulator.tabletop.writing.layout import Field, Layout


def player(seat: int) -> str:
    return f"the {ordinal(seat)} player"


def so_many_cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def name_of(field: Field, seat: int | None) -> str:
    return f"{player(seat)}'s {field.label}" if field.shape.per_seat and seat is not None else f"the {field.label}"


@dataclass(frozen=True)
class Wording:
    layout: Layout
    rules: Rules

    def value(self, sort: int, number: int) -> str:
        """Put a stored number into words. A card is given by its row of the deck."""
        if number == NONE:
            return "none"
        if sort >= Sort.CELL:
            row, column = divmod(number, self.layout.numbers[sort - Sort.CELL].shape.columns)
            return f"row {row + 1}, column {column + 1}"
        match sort:
            case Sort.CARD:
                return "a face-down card" if number == FACE_DOWN else str(self.rules.deck[number].name)
            case Sort.WORD:
                return text_for_readers(number) or '""'
            case Sort.SEAT:
                return player(number)
            case Sort.FLAG:
                return "yes" if number else "no"
        return str(number)

    def values(self, parts: Iterable[tuple[int, int]]) -> list[str]:
        return [self.value(sort, number) for sort, number in parts]

    def held(self, part: Part, number: int) -> str:
        if part.cls and number != NONE:
            return str(part.members[number].name)
        return ordinal(number) if part.holds == Sort.SEAT and number != NONE else self.value(part.holds, number)

    def _item(self, item: Item, numbers: Sequence[int]) -> str:
        parts = list(map(self.held, item.parts, numbers))
        return f"({', '.join(parts)})" if parts[1:] else parts[0]

    def entries(self, field: Field, numbers: Sequence[int]) -> list[str]:
        """Put each entry of a collection into words. Those of a set or a Counter are sorted."""
        collection, told = field.collection, []
        width, key_width = len(collection.parts), len(collection.key.parts)
        for start in range(0, len(numbers), width):
            entry = numbers[start : start + width]
            if collection.form == Form.COUNTER and not entry[-1]:
                continue
            value = f" = {self._item(collection.value, entry[key_width:])}" if entry[key_width:] else ""
            told.append(self._item(collection.key, entry[:key_width]) + value)
        if collection.form == Form.COUNTER:
            return sorted(told)
        return sorted(told, key=lambda text: (len(text), text)) if collection.form == Form.SET else told
