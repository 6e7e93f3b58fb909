"""The State's collections, as the author's Python handles them. `running/stores.py` explains."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record
from playtest.simulator.tabletop.running import lists, stores
from playtest.simulator.tabletop.running.codes import Form, Sight
from playtest.simulator.tabletop.writing.annotations import Item, Part
from playtest.simulator.tabletop.writing.encoding import numbers_of
from playtest.simulator.tabletop.writing.layout import Layout


@dataclass(frozen=True, eq=False)
class OpenStores:
    core: Record
    layout: Layout
    decoded: Callable[[Part, int], Any]
    collections: dict[int, Any] = field(default_factory=dict)
    """This has the collection that stands for each store that the turn has used."""

    def _item(self, item: Item, numbers: Sequence[int]) -> Any:
        parts = list(map(self.decoded, item.parts, numbers))
        if item.cls is tuple:
            return tuple(parts)
        return item.cls(*parts) if item.cls else parts[0]

    def _stored_numbers(self, place: int) -> list[int]:
        store = self.core.stores[place]
        return list(store.numbers[: store.count].tolist())

    def _fill(self, place: int) -> None:
        collection, numbers = self.layout.stores[place][0].collection, self._stored_numbers(place)
        width, key_width = len(collection.parts), len(collection.key.parts)
        entries = [numbers[start : start + width] for start in range(0, len(numbers), width)]
        keys = [self._item(collection.key, each[:key_width]) for each in entries]
        if collection.form == Form.ONE:
            self.collections[place] = keys[0] if keys else None
            return
        held = self.collections.setdefault(place, collection.cls())
        held.clear()
        if collection.value.parts:
            dict.update(
                held, zip(keys, (self._item(collection.value, each[key_width:]) for each in entries), strict=True)
            )
        else:
            (held.extend if collection.form == Form.LIST else held.update)(keys)

    def opened_at(self, place: int) -> Any:
        stores.look_at(self.core, place)
        if place not in self.collections:
            self._fill(place)
        return self.collections[place]

    def _numbers_in(self, place: int) -> list[int]:
        field = self.layout.stores[place][0]
        return numbers_of(field.name, field.collection, self.collections[place])

    def put_away(self, is_turn_over: bool) -> None:
        changeable = [id(each) for each in self.collections.values() if isinstance(each, list | set | dict)]
        if is_turn_over and len(set(changeable)) < len(changeable):
            raise RuleError(stores.SHARED)
        room_used = self.core.lists_used
        for place in sorted(self.collections):
            stores.keep(self.core, place, lists.from_python(self.core, self._numbers_in(place)))
            self.core.lists_used = room_used

    def take_out_again(self) -> None:
        for place in sorted(self.collections):
            if self.layout.stores[place][0].shape.sight != Sight.PUBLIC:
                stores.look_at(self.core, place)
                if self._numbers_in(place) != self._stored_numbers(place):
                    self._fill(place)
