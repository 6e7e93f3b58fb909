"""Starting from a written position."""

import re
from collections import Counter
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import TomlFile
from playtest.simulator.jit import Record
from playtest.simulator.jit.native import clear, copy_record
from playtest.simulator.model.options import whole_number
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.moves import list_leads
from playtest.simulator.monkey.options import box, opening_hands
from playtest.simulator.monkey.pile import shuffle_pile, stack, take_tile
from playtest.simulator.monkey.state import MONKEY
from playtest.simulator.monkey.words import tile_name

_KEYS = ("active", "hands", "pile", "table")


def read_tiles(raw: Any, rules: Rules) -> list[int]:
    """Read tiles that are written as a list, as "3 4 10 M", or as "3410M"."""
    kinds = {tile_name(kind): kind for kind in box(rules)}
    if isinstance(raw, list):
        names = [str(name) for name in raw]
    else:
        names = re.split(r"[\s,]+", str(raw).strip())
        if len(names) == 1 and names[0] not in kinds:  # with 13 ranks, "13" is one tile
            names = re.findall(r"10|.", names[0])
    for name in names:
        if name.upper() not in kinds:
            raise InputError(f"there is no tile '{name}': write 1 to {rules['ranks']}, B or M.")
    return [kinds[name.upper()] for name in names]


def _take(left: Counter[int], tiles: list[int]) -> None:
    for kind in tiles:
        left[kind] -= 1
        if left[kind] < 0:
            raise InputError(f"the position uses more {tile_name(kind)} tiles than the game has.")


def _lay_table(state: Record, tiles: list[int]) -> None:
    """Find the one play that uses exactly these tiles, by listing the leads of a hand that holds them."""
    view = state.visible
    view.hand[:] = 0
    for kind in tiles:
        view.hand[kind] += 1
    lead_bombs, view.rules.lead_bombs = view.rules.lead_bombs, True
    list_leads(state)
    view.rules.lead_bombs = lead_bombs
    plays = [move for move in state.moves[: state.move_count] if move.tiles == len(tiles)]
    if len(plays) != 1:
        monkeys = "write each monkey as the tile that it stands for" if MONKEY in tiles else "write one legal play"
        raise InputError(f"the table can be read as {len(plays)} plays: {monkeys}.")
    view.table_seat = (view.seat - 1) % view.rules.players
    copy_record(view.table, plays[0])
    copy_record(view.history[0].move, plays[0])
    view.history[0].seat = view.table_seat
    view.plays = view.rounds = 1


def _read_hands(rules: Rules, raw: Any) -> list[list[int]]:
    hands = [read_tiles(hand, rules) for hand in raw] if isinstance(raw, list) else []
    if len(hands) != rules.players or not all(hands):
        raise InputError(f'hands must list {rules.players} hands with a tile or more each, such as ["345M", "88B"].')
    return hands


def load_position(state: Record, rules: Rules, file: TomlFile) -> None:
    view, data = state.visible, file.data
    file.check_keys(_KEYS)
    left = Counter(box(rules))
    with file.at("active"):
        view.seat = whole_number("active", data.get("active", 0), 0, rules.players - 1)
    with file.at("hands"):
        hands = _read_hands(rules, data["hands"]) if "hands" in data else []
        _take(left, [kind for hand in hands for kind in hand])
    with file.at("table"):
        table = read_tiles(data.get("table", []), rules)
        _take(left, table)
        if table:
            _lay_table(state, table)
    with file.at("pile"):
        pile = read_tiles(data.get("pile", []), rules)
        _take(left, pile)
    view.pile_size = 0
    for kind, count in left.items():
        stack(state, kind, count)
    shuffle_pile(state)
    with file.at("pile"):
        _fill_hands(state, rules, hands)
    for kind in table:
        view.played[kind] += 1
    if "pile" in data:  # whatever the position does not mention has been played
        for kind in state.pile[: view.pile_size]:
            view.played[kind] += 1
        view.pile_size = len(pile)
        state.pile[: len(pile)] = pile[::-1]


def _fill_hands(state: Record, rules: Rules, hands: list[list[int]]) -> None:
    view = state.visible
    if not hands and view.pile_size < sum(opening_hands(rules)):
        raise InputError("too few tiles are left to deal the hands: write them under `hands`.")
    for seat, dealt in enumerate(opening_hands(rules)):
        clear(state.hands[seat])
        view.hand_sizes[seat] = 0
        for kind in hands[seat] if hands else ():
            stack(state, kind, 1)
        for _ in range(len(hands[seat]) if hands else dealt):
            take_tile(state, seat)
