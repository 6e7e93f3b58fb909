"""The columns of a deck: their other headings, and how their cells are read."""

import dataclasses
import difflib
import functools
import re
from collections.abc import Callable
from typing import Any

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.cells import is_number
from playtest.simulator.files.columns import (
    COPIES,
    COST,
    NAME,
    TYPE,
    Column,
    folded,
    simplified,
    spellings,
)
from playtest.simulator.model.decks import number_in
from playtest.simulator.model.options import one_of
from playtest.simulator.tokyo.cards import EFFECTS, NUMBER_COLUMNS
from playtest.simulator.tokyo.rule_words import MAX_NUMBER, read_deeds, read_tests, read_when
from playtest.simulator.tokyo.state import MAX_CARD_EFFECTS

WHERE_PROSE_GOES = (
    "Prose is not played, and goes in a notes column such as 'text'. What a card does goes in the columns 'when',"
    " 'if' and 'do', in number columns such as 'points', or in 'effects', by the words that"
    " `playtest show tokyo` lists."
)

_KEEP = spellings(
    "keep, kept, permanent, ongoing, behalten, dauerhaft, garder, conserver, à garder, pouvoir, permanente, mantener,"
    " conservar, guardar, manter, tenere, tieni, conserva, houden, bewaren, zachowaj, behåll, оставить"
)
_DISCARD = spellings(
    "discard, instant, one-shot, abwerfen, ablegen, sofort, défausser, défausse, à défausser, action, descartar,"
    " descarte, descartable, scartare, scarta, afleggen, weggooien, odrzuć, släng, сбросить"
)
_NUMBER_HEADINGS = {
    "points": "victory points, vp, vps, stars, punkte, siegpunkte, points de victoire, puntos, punti, pontos, punten,"
    " punkty, poäng, очки",
    "energy": "energy gain, gain energy, energie, energía, energi, энергия",
    "heal": "healing, heilung, heilen, soin, soins, curar, curación, cura, genezen, leczenie, лечение",
    "damage_self": "self damage, damage to self",
    "damage_others": "damage to others",
}


def read_number(column: str, cell: Any, least: int = 0) -> int:
    return number_in(column, cell, least, MAX_NUMBER)


def _is_type(cell: str) -> bool:
    return folded(cell) in _KEEP or folded(cell) in _DISCARD


def read_keep(cell: Any) -> bool:
    if _is_type(str(cell)):
        return folded(str(cell)) in _KEEP
    return one_of("type", cell, ("keep", "discard")) == "keep"


def _effect_items(cell: str) -> list[tuple[str, str]]:
    """List each word of a cell, with its amount if it has one."""
    items = filter(None, re.split(r"[\s;+]+|,(?!\d)", re.sub(r"\s*[=:]\s*", "=", cell)))
    return [(word, amount) for word, _, amount in (item.partition("=") for item in items)]


@functools.lru_cache(maxsize=4096)
def _is_near_an_effect(word: str) -> bool:
    return bool(difflib.get_close_matches(word, EFFECTS, cutoff=0.75))


def _looks_like_effects(cell: str) -> bool:
    """Say whether a cell lists effects rather than prose, in which few words are close to an effect's name."""
    words = [simplified(word) for word, _ in _effect_items(cell)[: 2 * MAX_CARD_EFFECTS]]
    return 2 * sum(map(_is_near_an_effect, words)) >= max(len(words), 1)


def read_effects(cell: str) -> tuple[tuple[str, int], ...]:
    effects: dict[str, int] = {}
    items = _effect_items(cell)
    for word, amount in items:
        name = simplified(word)
        if name not in EFFECTS:
            if len(items) > 1 and not _looks_like_effects(cell):
                raise InputError(f"'{cell[:40]}' is not a list of effects. {WHERE_PROSE_GOES}")
            raise InputError(f"there is no effect '{word}': {suggest(name, EFFECTS)}")
        if name in effects:
            raise InputError(f"the effect {name} appears twice: write it once, with a larger amount.")
        effects[name] = read_number(f"the amount of {name}", amount, 1) if amount else EFFECTS[name].amount
        if "{n}" not in EFFECTS[name].text and effects[name] != 1:
            raise InputError(f"the effect {name} has no amount: write just its name.")
    if len(effects) > MAX_CARD_EFFECTS:
        raise InputError(f"a card can have at most {MAX_CARD_EFFECTS} effects.")
    return tuple(effects.items())


def _reads_as(read: Callable[[str], Any]) -> Callable[[str], bool]:
    def fits(cell: str) -> bool:
        try:
            return bool(read(cell))
        except InputError:
            return False

    return fits


COLUMNS = (
    Column("id"),
    NAME,
    dataclasses.replace(COST, synonyms=COST.synonyms | spellings("energy cost, cost (energy)")),
    dataclasses.replace(TYPE, synonyms=TYPE.synonyms | spellings("keep/discard, keep or discard"), fits=_is_type),
    COPIES,
    *(Column(name, spellings(_NUMBER_HEADINGS.get(name, name)), is_number) for name in NUMBER_COLUMNS),
    Column(
        "effects",
        spellings("effect, effekt, effekte, effet, effets, efecto, efectos, effetto, effetti, efeito, efeitos, efekt"),
        _looks_like_effects,
    ),
    Column("when", fits=_reads_as(read_when), needs=("do",)),
    Column("if", spellings("condition, conditions, only if"), _reads_as(read_tests), needs=("when", "do")),
    Column("do", fits=_reads_as(read_deeds), needs=("when",)),
    Column("format"),
)
