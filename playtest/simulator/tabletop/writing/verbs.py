"""What the rules can do, as Python. `translating/verbs.py` makes the same calls in compiled rules."""

import dataclasses
import enum
import numbers
from collections.abc import Iterable, Sequence
from typing import Any

from playtest.simulator.errors import RuleError
from playtest.simulator.tabletop.running import choices, endings, piles, turns
from playtest.simulator.tabletop.running.codes import Sight, Sort, word
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.writing.annotations import Seat
from playtest.simulator.tabletop.writing.objects import (
    Card,
    Cell,
    DicePool,
    ForEachSeat,
    ListLike,
    Live,
    Pile,
    State,
    as_items,
    place_of,
    token_of,
    whole,
)

_SORTS = ((Card, Sort.CARD), (bool, Sort.FLAG), (Seat, Sort.SEAT), (numbers.Integral, Sort.NUMBER))
YES_OR_NO = (True, False)


def _live(s: Any) -> Live:
    if not isinstance(s, State):
        raise RuleError("the first argument must be s, the game's state")
    return s._live


def _seat(seat: Any) -> int:
    return whole(seat, "a seat")


def _question(live: Live, question: Any) -> int:
    if not isinstance(question, str):
        raise RuleError('a few words for the question must come before the options, as in choose(s, me, "play", ...)')
    template, values = live.wordings.split(question)
    if not values:
        return word(question)
    return choices.pose(live.core, live.listed([n for text in (template, *values) for n in (Sort.WORD, word(text))]))


def _sort_of(options: Iterable[Any]) -> int:
    """Return the sort that the options share. Anything that compiled rules could not offer is offered by its text."""
    present = [each for each in options if each is not None]
    if present and all(isinstance(each, Cell) and each.sort == present[0].sort for each in present):
        return int(present[0].sort)
    return next((sort for kind, sort in _SORTS if all(isinstance(each, kind) for each in present)), Sort.WORD)


def _number(option: Any, sort: int) -> int:
    if option is None or sort == Sort.CARD:
        return token_of(option)
    if sort == Sort.WORD:
        return word(option if isinstance(option, str) else str(option))
    return whole(option, "an option")


def _menu(live: Live, options: Sequence[Any], sort: int) -> tuple[int, dict[int, Any]]:
    """Return the list of encoded options, and a dictionary that leads from an answer back to its option."""
    encoded = [_number(option, sort) for option in options]
    return live.listed(encoded), {NONE: None, **dict(zip(encoded, options, strict=True))}


def _has_parts(option: Any) -> bool:
    return isinstance(option, tuple | list) or (dataclasses.is_dataclass(option) and not isinstance(option, type))


def _parts(option: Any) -> list[int]:
    """Return the sort and the value of each part of an option, end to end."""
    if isinstance(option, tuple | list):
        return [number for each in option for number in _parts(each)]
    if _has_parts(option):
        return _parts([getattr(option, field.name) for field in dataclasses.fields(option)])
    part = option.name if isinstance(option, enum.Enum) else option
    sort = _sort_of([part])
    return [sort, _number(part, sort)]


def _is_secret(options: Any, secret: bool) -> bool:
    """Say whether a pick is secret. A pick among dice that others cannot see always is."""
    return bool(secret) or (isinstance(options, DicePool) and options._field.shape.sight != Sight.PUBLIC)


def choose(
    s: State, seat: int, question: str, options: Any = YES_OR_NO, may_pass: bool = False, secret: bool = False
) -> Any:
    """Ask a player a question, and return the option that they pick, or None if they pass."""
    live, asked, secret = _live(s), _question(_live(s), question), _is_secret(options, secret)
    options = as_items(options)
    if options and all(map(_has_parts, options)):
        menu = live.listed([live.listed(_parts(each)) for each in options])
        pick = choices.choose_by_parts(live.core, _seat(seat), asked, menu, bool(may_pass), secret)
        return None if pick == NONE else options[pick]
    sort = _sort_of(options)
    menu, meanings = _menu(live, options, sort)
    return meanings[choices.choose(live.core, _seat(seat), asked, menu, sort, bool(may_pass), secret)]


def choose_some(
    s: State, seat: int, question: str, options: Any, most: int | None = None, secret: bool = False
) -> list[Any]:
    """Let a player pick any number of the options, one at a time, and return those that they pick."""
    live, asked, secret = _live(s), _question(_live(s), question), _is_secret(options, secret)
    sort = _sort_of(options := as_items(options))
    (menu, meanings), limit = _menu(live, options, sort), NONE if most is None else whole(most, "most")
    chosen = choices.choose_some(live.core, _seat(seat), asked, menu, sort, limit, secret)
    return [meanings[each] for each in live.values(Sort.NUMBER, chosen)]


def choose_together(s: State, question: str, options: Any = YES_OR_NO, may_pass: bool = False) -> list[Any]:
    """Ask every seat at once, and return each one's pick, which no other sees until all have chosen.

    The options are either one list for all, or a list for each seat.
    """
    live, asked, options = _live(s), _question(_live(s), question), as_items(options)
    is_by_seat = options and all(isinstance(each, ListLike | list | tuple | range) for each in options)
    by_seat = list(map(as_items, options)) if is_by_seat else [options] * s.players
    sort = _sort_of(option for each in by_seat for option in each)
    menus, meanings = zip(*(_menu(live, each, sort) for each in by_seat), strict=True)
    picks = choices.choose_together(live.core, asked, live.listed(menus), sort, bool(may_pass))
    return [own.get(pick) for own, pick in zip(meanings, live.values(Sort.NUMBER, picks), strict=True)]


def roll(s: State, sides: int = 6) -> int:
    """Roll one die in everyone's sight, and return its face."""
    return choices.roll(_live(s).core, whole(sides, "the number of sides"))


def deal(pile: Pile, hands: ForEachSeat, count: Any) -> None:
    """Deal `count` cards to each seat. If `count` is a list, each seat gets its own number from it."""
    if not (isinstance(hands, ForEachSeat) and hands._field.shape.is_pile):
        raise RuleError("deal needs a pile for each seat, as in deal(s.deck, s.hand, 5)")
    counts = [whole(each, "the count") for each in (as_items(count) if isinstance(count, Iterable) else [count])]
    turns.deal(hands._live.core, place_of(pile), hands._field.place, hands._live.listed(counts))


def move(card: Card, pile: Pile) -> None:
    """Move a card from wherever it is to the top of a pile."""
    place = place_of(pile)
    piles.move(pile._live.core, token_of(card), place)


def reveal(s: State, cards: Any, to: int | None = None) -> None:
    """Show a card, a pile or a list of cards to one seat, or to everyone."""
    live, shown = _live(s), [cards] if cards is None or isinstance(cards, Card) else as_items(cards)
    turns.reveal_all(live.core, live.listed(list(map(token_of, shown))), NONE if to is None else _seat(to))


def rivals(s: State, seat: int) -> list[Seat]:
    """List the seats of other teams that are still in, in the order of play."""
    return _live(s).values(Sort.SEAT, turns.seats_from(_live(s).core, _seat(seat), True))


def starting_with(s: State, seat: int) -> list[Seat]:
    """List the seats that are still in, in the order of play from this one."""
    return _live(s).values(Sort.SEAT, turns.seats_from(_live(s).core, _seat(seat), False))


def team_of(s: State, seat: int) -> int:
    """Return a seat's team. Teams count from 0, in the order in which they first sit."""
    return turns.team_number(_live(s).core, _seat(seat))


def goes_next(s: State, seat: int) -> None:
    """Give the next turn to this seat."""
    turns.goes_next(_live(s).core, _seat(seat))


def knock_out(s: State, seat: int) -> None:
    """Put a seat out, so that it takes no more turns. If one player or team is left when this turn ends, they win."""
    endings.knock_out(_live(s).core, _seat(seat))


def _reason(because: Any) -> int:
    if not isinstance(because, str):
        raise RuleError('because takes a few words, as in because="the deck ran out"')
    return word(because)


def finish(s: State, scores: Any, because: str = "") -> None:
    """End the game: the highest score wins, and equal ones share the win. A score may be a tuple, to break ties."""
    live, scores = _live(s), as_items(scores)

    def listed(values: Any) -> int:
        return live.listed([whole(each, "a score") for each in as_items(values)])

    has_tie_breaks = any(isinstance(each, tuple | list) for each in scores)
    handle = live.listed(list(map(listed, scores))) if has_tie_breaks else listed(scores)
    endings.finish(live.core, handle, has_tie_breaks, _reason(because))


def win(s: State, seat: int | None = None, because: str = "") -> None:
    """End the game: this seat's team wins. A co-operative game needs no seat."""
    endings.win(_live(s).core, NONE if seat is None else _seat(seat), _reason(because))


def lose(s: State, because: str = "") -> None:
    """End the game: everyone loses."""
    endings.lose(_live(s).core, _reason(because))


def tie(s: State, because: str = "") -> None:
    """End the game in a draw."""
    endings.tie(_live(s).core, _reason(because))
