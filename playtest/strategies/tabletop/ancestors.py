"""The networks that the cache holds for a game, so that one for edited rules can start from the nearest."""

import json
from typing import Any

from playtest.simulator.engine.job import digest
from playtest.simulator.jit import cache
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.tabletop.weights import Twins, read

_MOST_KEPT = 40
# An edit to the rules' code, another number of players, or a new card, counts for this many changed numbers.
_OTHER_CODE, _OTHER_PLAYERS, _OTHER_CARD = 5, 8, 3
NEW_THINGS = min(_OTHER_CODE, _OTHER_PLAYERS, _OTHER_CARD)
"""At this distance there may be something that the network has never met."""


def _index_key(rules: Rules) -> str:
    return f"networks-of-{digest([rules.game.name, code_version()])[:32]}"


def _described(rules: Rules) -> dict[str, Any]:
    version = rules.game.generated.version if rules.game.generated else ""
    cards = {card.id: [card.copies, *card.cells] for card in rules.deck}
    return dict(json.loads(json.dumps({"version": version, "values": dict(rules.values), "cards": cards})))


def _distance(one: dict[str, Any], other: dict[str, Any]) -> int:
    distance = _OTHER_CODE * (one["version"] != other["version"])
    for name, value in one["values"].items():
        if value != other["values"].get(name):
            distance += _OTHER_PLAYERS if name == "players" else 1
    for card in one["cards"].keys() | other["cards"].keys():
        if card in one["cards"] and card in other["cards"]:
            distance += sum(a != b for a, b in zip(one["cards"][card], other["cards"][card], strict=False))
        else:
            distance += _OTHER_CARD
    return distance


def _index(rules: Rules) -> list[dict[str, Any]]:
    return list(json.loads(cache.load(_index_key(rules)) or b"[]"))


def remember(rules: Rules, key: str) -> None:
    """Note that the cache holds, under this key, a master for these rules."""
    others = [entry for entry in _index(rules) if entry["key"] != key]
    cache.save(_index_key(rules), json.dumps([*others, {"key": key, **_described(rules)}][-_MOST_KEPT:]).encode())


def nearest(rules: Rules) -> tuple[Twins, int] | None:
    """Return the master whose rules differ least from these, and by how much. Among equals it is the oldest."""
    wanted = _described(rules)
    for entry in sorted(_index(rules), key=lambda entry: _distance(wanted, entry)):
        if stored := cache.load(entry["key"]):
            return read(stored, rules.game), _distance(wanted, entry)
    return None
