"""What containers and records hold, which may show only far from where they are made.

An empty list gets its kind of item from whatever is put in it, under any name and in any function. So each expression
that makes a container is a numbered *site*, and a container's kind lists the sites that it may come from. Putting
something in widens those sites, and the rules are translated again until nothing widens.
"""

import dataclasses
from collections.abc import Hashable
from dataclasses import dataclass, field

from playtest.simulator.tabletop.translating.kinds import UNKNOWN, Kind, Untranslatable, joined


@dataclass
class Inference:
    changes: int = 0
    """This count rises whenever something widens."""
    _sites: dict[Hashable, int] = field(default_factory=dict)
    _held: dict[Hashable, Kind] = field(default_factory=dict)

    def _widen(self, holder: Hashable, kind: Kind) -> None:
        before = self._held.get(holder, UNKNOWN)
        self._held[holder] = joined(before, kind)
        self.changes += self._held[holder] != before

    def made_at(self, place: Hashable, kind: Kind) -> Kind:
        """Return the kind of a container that is made at this place, allowing for all that is later put in it."""
        site = self._sites.setdefault(place, len(self._sites))
        item, key = (
            own and joined(own, self._held.get((site, role), UNKNOWN))
            for own, role in ((kind.item, "item"), (kind.key, "key"))
        )
        return dataclasses.replace(kind, item=item, key=key, sites=frozenset([site]))

    def put_in(self, container: Kind, item: Kind, key: Kind = UNKNOWN) -> None:
        for role, held, new in (("item", container.item, item), ("key", container.key, key)):
            try:
                joined(held or UNKNOWN, new)
                for site in container.sites:
                    self._widen((site, role), new)
            except Untranslatable:
                raise Untranslatable(f"this holds {held}, and cannot also take {new}: use a separate one") from None

    def set_part(self, owner: object, name: str, kind: Kind) -> None:
        """Note that a dataclass's field, or the result of a function that calls itself, can be of this kind."""
        self._widen((owner, name), kind)

    def part(self, owner: object, name: str) -> Kind:
        return self._held.get((owner, name), UNKNOWN)
