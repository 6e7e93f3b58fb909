"""Versatile Monkey's moves, the slow and obvious way: every declared play, and every way to pay for it."""

from collections import Counter
from itertools import product

from playtest.simulator.monkey.words import declared, form_name, tile_names


def declarations(rules, most):
    """(shape, ranks) for every play of up to `most` tiles."""
    ranks = range(1, rules["ranks"] + 1)
    patterns = [("single", [1])] * rules["single"] + [("pair", [2])] * rules["pair"]
    patterns += [("meld", [size]) for size in range(rules["min_meld"], most + 1) if rules["meld"]]
    patterns += [("run", [1] * size) for size in range(rules["min_run"], most + 1) if rules["run"]]
    patterns += [("pairs", [2] * size) for size in range(rules["min_pairs"], most + 1) if rules["pairs"]]
    patterns += [(f"new shape {number}", pattern) for number, pattern in enumerate(rules["new_shapes"], 1)]
    for (shape, pattern), start in product(patterns, ranks):
        if start + len(pattern) - 1 in ranks and sum(pattern) <= most:
            yield shape, tuple(str(start + offset) for offset, count in enumerate(pattern) for _ in range(count))
    for size in range(1, most + 1):
        yield "bombs", ("B",) * size


def answers(rules, play, table):
    (shape, tiles), (table_shape, table_tiles) = play, table
    if table_shape == "bombs":
        by_meld = rules["beats_bombs"] == "meld" and shape == "meld" and len(tiles) > len(table_tiles)
        return by_meld or (rules["beats_bombs"] == "bombs" and tiles == table_tiles)
    if shape == "bombs":
        return len(tiles) == len(table_tiles)
    if shape == "meld" and (table_shape != "meld" or len(tiles) > len(table_tiles)):
        return True
    if shape != table_shape or len(tiles) != len(table_tiles):
        return False
    rank, table_rank = int(tiles[0]), int(table_tiles[0])
    if rules["wrap"] and table_rank == rules["ranks"] and shape in ("single", "pair", "meld"):
        return rank <= rules["max_step"] and rank != table_rank
    return 1 <= rank - table_rank <= rules["max_step"]


def payments(rules, tiles, hand):
    needed, held = Counter(tiles), Counter(hand)
    for counts in product(*(range(min(count, held[tile]) + 1) for tile, count in needed.items())):
        monkeys = len(tiles) - sum(counts)
        if monkeys <= held["M"] and (sum(counts) or (rules["monkeys_alone"] and monkeys > 1)):
            yield tuple(
                sorted(
                    [tile for tile, count in zip(needed, counts, strict=True) for _ in range(count)] + ["M"] * monkeys
                )
            )


def legal_moves(rules, hand, table):
    """A sorted list of (shape, declared tiles, tiles used)."""
    moves = [
        (*play, used)
        for play in declarations(rules, len(hand))
        if (answers(rules, play, table) if table else play[0] != "bombs" or rules["lead_bombs"])
        for used in payments(rules, play[1], hand)
    ]
    may_pass = table and (rules["passing"] == "free" or not moves)
    return sorted(moves + [("pass", (), ())] * bool(may_pass))


def spelled(rules, move):
    """One of the engine's moves, in the same form."""
    shape = form_name(move.form)
    meant = () if shape == "pass" else declared(rules, int(move.form), int(move.rank), int(move.span), int(move.tiles))
    return shape, tuple(meant), tuple(sorted(tile_names(move.uses)))
