"""The words of a deck's `when`, `if` and `do` columns: reading them, and saying a rule in them."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.model.options import whole_number
from playtest.simulator.tokyo.card_rules import UNBOUNDED, CardRule, Deed, Quantity, Test, When

MAX_NUMBER = 99
_MOST_TESTED = 1000

MOMENTS = {
    When.BUY: "when you buy this",
    When.BUY_ANOTHER: "when you buy another card",
    When.TURN_START: "as your turn starts",
    When.ROLL: "when you roll",
    When.ATTACK: "when you attack",
    When.HIT: "when you lose hearts and survive",
    When.YIELD: "when you yield",
    When.ENTER: "when you enter Tokyo",
    When.TURN_END: "as your turn ends",
    When.RIVAL_FALLS: "when a rival falls to 0 hearts",
}
_OTHER_MOMENTS = {
    "bought": When.BUY,
    "start of turn": When.TURN_START,
    "end of turn": When.TURN_END,
    "enter Tokyo": When.ENTER,
    "yield Tokyo": When.YIELD,
}
_DEEDS = {  # the first is how a rule is written back
    Deed.POINTS: ("score N", "score N points", "gain N points", "N more points"),
    Deed.LOSE_POINTS: ("lose N points",),
    Deed.ENERGY: ("gain N energy", "N more energy"),
    Deed.LOSE_ENERGY: ("lose N energy",),
    Deed.HEAL: ("heal N", "heal N hearts", "gain N hearts", "N more hearts"),
    Deed.OTHERS_LOSE_POINTS: ("rivals lose N points",),
    Deed.OTHERS_LOSE_ENERGY: ("rivals lose N energy",),
    Deed.DAMAGE_SELF: ("take N", "take N damage", "lose N hearts"),
    Deed.DAMAGE_OTHERS: ("rivals take N", "rivals take N damage", "rivals lose N hearts"),
    Deed.DAMAGE_ATTACKER: ("attacker takes N", "attacker takes N damage", "attacker loses N hearts"),
    Deed.SMASHES: ("+N smashes",),
    Deed.DICE: ("+N dice",),
    Deed.REROLLS: ("+N rerolls",),
    Deed.DISCARD: ("discard this", "discard this card"),
}
_STANDINGS: dict[str, Test] = {
    "in Tokyo": (Quantity.IN_TOKYO, 1, UNBOUNDED),
    "outside Tokyo": (Quantity.IN_TOKYO, -UNBOUNDED, 0),
    **{
        f"{word} {noun}": (Quantity[f"{noun.upper()}_RANK"], *limits)
        for noun in ("hearts", "points", "energy")
        for word, limits in (("least" if noun == "energy" else "fewest", (-UNBOUNDED, -1)), ("most", (1, UNBOUNDED)))
    },
}
_OTHER_STANDINGS = {
    **dict.fromkeys(("not in Tokyo", "out of Tokyo", "outside of Tokyo"), "outside Tokyo"),
    **dict.fromkeys(("not outside Tokyo", "inside Tokyo"), "in Tokyo"),
}
_COUNTED = {quantity.name.lower().replace("_", " "): quantity for quantity in Quantity if quantity < Quantity.IN_TOKYO}
_SIGNS = {"\u2264": "<=", "\u2265": ">=", "=<": "<=", "=>": ">=", "==": "="}
_SINGULARS = {"smashes": "smash", "dice": "die", "stars": "point", "star": "point", "least": "fewest"}


def word_for(when: When) -> str:
    return when.name.lower().replace("_", " ")


VOCABULARY = {
    "when": [word_for(when) for when in MOMENTS],
    "if": [
        *_STANDINGS,
        *(f"N {name}" for name, quantity in _COUNTED.items() if quantity <= Quantity.SMASHES),
        "no smashes",
        *(f"{name} <= N" for name, quantity in _COUNTED.items() if quantity > Quantity.SMASHES),
        "hearts >= N",
        "hearts = N",
    ],
    "do": [phrases[0] for phrases in _DEEDS.values()],
}


def _key(phrase: str) -> str:
    """Return a key that is equal for phrases that differ only in case, spacing, plurals or their number."""
    words = re.findall(r"[^\W\d_]+|\d+(?:[.,]\d+)?|-(?= ?\d)|[^\w\s-]", phrase.casefold())
    singular = ("n" if word[0].isdigit() else _SINGULARS.get(word, word.removesuffix("s")) for word in words)
    return " ".join(singular).replace("+ n", "n more")


_WHEN_BY_KEY = {
    _key(word): when for word, when in {**{word_for(each): each for each in MOMENTS}, **_OTHER_MOMENTS}.items()
}
_DEED_BY_KEY = {_key(phrase): deed for deed, phrases in _DEEDS.items() for phrase in phrases}
_STANDING_BY_KEY = {
    _key(phrase): _STANDINGS[_OTHER_STANDINGS.get(phrase, phrase)] for phrase in (*_STANDINGS, *_OTHER_STANDINGS)
}
_QUANTITY_BY_KEY = {_key(name): quantity for name, quantity in _COUNTED.items()}


def _unknown(column: str, phrase: str) -> InputError:
    words = VOCABULARY[column]
    close = difflib.get_close_matches(re.sub(r"\d+", "N", phrase.casefold()), words, 1)
    if re.search(r"(?i)\b(not|never|unless)\b|n't|!=", phrase):  # the nearest words would say the opposite
        close = []
    text = f"'{phrase[:60]}' is not understood" + (f": did you mean '{close[0]}'?" if close else ".")
    if phrase.startswith(("#", "=")):
        text += " A spreadsheet takes +1 smash for a formula: write 1 more smash."
    return InputError(f"{text} The words for '{column}' are: {', '.join(words)}.")


def _phrases(cell: Any) -> list[str]:
    parts = re.split(r"(?i)\band\b|[;&]|,(?!\d)", str(cell).strip().strip("'\"").rstrip("."))
    return [part.strip() for part in parts if part.strip() not in ("", "-")]


def read_when(cell: Any) -> When:
    phrase = " and ".join(_phrases(cell))
    if phrase and _key(phrase) not in _WHEN_BY_KEY:
        raise _unknown("when", phrase)
    return _WHEN_BY_KEY.get(_key(phrase), When.NEVER)


def _read_test(phrase: str) -> Test:
    if _key(phrase) in _STANDING_BY_KEY:
        return _STANDING_BY_KEY[_key(phrase)]
    written = re.sub("|".join(_SIGNS), lambda match: _SIGNS[match[0]], phrase.casefold())
    compared, dice = re.fullmatch(r"(.+?) *([<>]=?|=) *(\d+)", written), re.fullmatch(r"(\d+|no) +(.+)", written)
    if compared:
        name, sign, number = compared.groups()
    elif dice:
        name, sign, number = (dice[2], "=", "0") if dice[1] in ("no", "0") else (dice[2], ">=", dice[1])
    if not (compared or dice) or (quantity := _QUANTITY_BY_KEY.get(_key(name))) is None:
        raise _unknown("if", phrase)
    if not compared and quantity in (Quantity.HEARTS, Quantity.ENERGY):
        rolled, held = f"{dice and dice[1]} {_key(name)} dice", f"{quantity.name.lower()} {sign} {number}"
        raise InputError(f"'{phrase}' could be dice or what the monster has: write '{rolled}' or '{held}'.")
    if not compared and quantity == Quantity.RIVALS and sign != "=":
        exactly, at_least = f"rivals = {number}", f"rivals >= {number}"
        raise InputError(f"'{phrase}' could mean exactly or at least so many: write '{exactly}' or '{at_least}'.")
    bound = whole_number(f"the number in '{phrase[:60]}'", number, 0, _MOST_TESTED)
    least = {">": bound + 1, ">=": bound, "=": bound}.get(sign, -UNBOUNDED)
    return quantity, least, {"<": bound - 1, "<=": bound, "=": bound}.get(sign, UNBOUNDED)


def read_tests(cell: Any) -> tuple[Test, ...]:
    limits: dict[Quantity, tuple[int, int]] = {}
    for quantity, least, most in map(_read_test, _phrases(cell)):
        earlier_least, earlier_most = limits.get(quantity, (least, most))
        limits[quantity] = least, most = max(least, earlier_least), min(most, earlier_most)
        if least > most or (most < 0 and quantity < Quantity.IN_TOKYO):
            raise InputError(f"'{str(cell)[:80]}' can never be true: correct it. For 'or', make two cards.")
    return tuple((quantity, *limits[quantity]) for quantity in sorted(limits))


def read_deeds(cell: Any) -> tuple[tuple[Deed, int], ...]:
    deeds: dict[Deed, int] = {}
    for phrase in _phrases(cell):
        deed, number = _DEED_BY_KEY.get(_key(phrase)), re.search(r"\d[\d.,]*", phrase)
        if deed is None or (not number and deed != Deed.DISCARD):
            raise _unknown("do", phrase)
        if deed in deeds:
            raise InputError(f"'{_DEEDS[deed][0]}' appears twice: write it once, with a larger number.")
        deeds[deed] = whole_number(f"the number in '{phrase[:60]}'", number[0], 1, MAX_NUMBER) if number else 1
    return tuple(sorted(deeds.items()))


def read_rule(when: str, tests: str, deeds: str) -> CardRule:
    return CardRule(read_when(when), read_tests(tests), read_deeds(deeds))


def _test_phrases(tests: Iterable[Test]) -> Iterator[str]:
    for quantity, least, most in tests:
        name = quantity.name.lower().replace("_", " ")
        if quantity >= Quantity.IN_TOKYO:
            yield next(phrase for phrase, test in _STANDINGS.items() if test == (quantity, least, most))
        elif least == most:
            yield f"{name} = {least}"
        else:
            if least > 0 and quantity <= Quantity.SMASHES:
                yield _with_number(f"N {name}", least)
            elif least > -UNBOUNDED:
                yield f"{name} >= {least}"
            if most < UNBOUNDED:
                yield f"{name} <= {most}"


def _with_number(phrase: str, number: int) -> str:
    *words, last = phrase.replace("N", str(number)).split()
    return " ".join([*words, _SINGULARS.get(last, last.removesuffix("s")) if number == 1 and "N" in phrase else last])


def rule_cells(rule: CardRule) -> dict[str, str]:
    return {
        "when": word_for(rule.when) if rule.when else "",
        "if": " and ".join(_test_phrases(rule.tests)),
        "do": " and ".join(_with_number(_DEEDS[deed][0], amount) for deed, amount in rule.deeds),
    }


def rule_text(rule: CardRule) -> str:
    """Write a rule as a sentence, for `show`."""
    tests = rule_cells(rule)["if"]
    condition = f", if {tests}" if tests else ""
    deeds = (
        _with_number(_DEEDS[deed][0], amount) + (" on your next roll" if rule.is_saved(deed) else "")
        for deed, amount in rule.deeds
    )
    return f"{MOMENTS[rule.when]}{condition}: {' and '.join(deeds)}"
