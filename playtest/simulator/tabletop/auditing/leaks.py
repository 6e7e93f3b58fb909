"""A turn is played again with all that one seat never sees dealt afresh. What that seat is shown must not change."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.errors import InputError
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit.plain import plain
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.tabletop.auditing.random_play import Moment, RandomPlay
from playtest.simulator.tabletop.running.core import Sight
from playtest.simulator.tabletop.running.secrets import redeal
from playtest.simulator.tabletop.writing.layout import Field, in_a_view


def _values(play: RandomPlay, field: Field) -> np.ndarray:
    return play.memory["visible" if field.shape.sight == Sight.PUBLIC else "secret"][in_a_view(field.name)][0]


def _sight(play: RandomPlay, moment: Moment, seat: int) -> tuple[list[Any], dict[Field, Any]]:
    """What the rules openly tell the seat; and the public fields that are not meant to tell it anything more."""
    play.restore(moment.state)
    core, fields = play.core, play.rules.layout.numbers
    cards = play.memory["cards"][0, : core.card_count]
    faces = np.where(cards["seen"] >> seat & 1, cards["kind"], -1)
    told = [
        moment.seat,
        moment.question,
        core.ending,
        core.out,
        core.visible.mover,
        faces.tolist(),
        cards["pile"].tolist(),
    ]
    told += [_values(play, each)[seat].tolist() for each in fields if each.shape.sight == Sight.PRIVATE]
    public = {each: _values(play, each).tolist() for each in fields if each.shape.sight == Sight.PUBLIC}
    told += [value for each, value in public.items() if each.shape.announced]
    return told, public


def _deal_unseen_afresh(play: RandomPlay, start: np.ndarray, end: Moment, seat: int) -> None:
    play.restore(end.state)
    seen_later = play.memory["cards"]["seen"].copy()
    play.restore(start)
    seen, luck = play.memory["cards"]["seen"].copy(), np.array([(int(play.luck.random() * (1 << 53)),)], STREAM)
    play.memory["cards"]["seen"] |= seen_later
    play.core.visible.seat = seat
    redeal(play.core, plain(luck[0]))
    play.memory["cards"]["seen"] = seen


def _compare(play: RandomPlay, real: Sequence[Moment], other: Sequence[Moment], seat: int) -> list[str]:
    who, has_parted = f"the {ordinal(seat)} player", False
    for one, two in zip(real, other, strict=False):
        (told, public), (told_too, public_too) = _sight(play, one, seat), _sight(play, two, seat)
        is_asked, leaking = one.seat == seat, [field for field in public if public[field] != public_too[field]]
        if told != told_too or play.core.ending or (has_parted and (leaking or one.options != two.options)):
            break
        if leaking and (is_asked or one is real[-1]):
            name = leaking[0].name
            raise InputError(
                f"{play.changed_at[leaking[0].place]}: {name} is public, but depends on what {who} cannot see. If"
                f" players are meant to learn that, reveal the cards first or declare {name} as Announced. If not,"
                " make it Private or Hidden."
            )
        if is_asked and one.options != two.options:
            raise InputError(
                f"{one.place}: the options of {who} depend on what they cannot see, which gives it away. Offer the same"
                " options either way, or first reveal the cards or put the fact in an Announced field."
            )
        if is_asked and (held := [name for name, value in one.variables.items() if two.variables.get(name) != value]):
            return [
                f"{one.place}: while {who} chooses, {held[0]} holds something that they cannot see, so a bot that looks"
                " ahead would cheat. Read it after the choice, or keep it only in a Private or Hidden field."
            ]
        has_parted |= one.answer != two.answer
    return []


def check_turn(play: RandomPlay, seats: Sequence[int]) -> list[str]:
    """Play the next turn. Raises for a leak, and returns warnings of what may be one."""
    start, remarks = play.saved(), []
    real = play.noted_turn([])
    play.restore(start)
    again = play.noted_turn([each.answer for each in real])
    if not np.array_equal(again[-1].state, real[-1].state):
        raise InputError(
            f"{origin_of(play.rules.turn)}: the same turn, played twice, came out differently. Keep all that changes in"
            " the State, and take all luck from roll, shuffle and random_card."
        )
    for seat in seats:
        _deal_unseen_afresh(play, start, real[-1], seat)
        try:
            other = play.noted_turn([each.answer + (each.is_secret and each.seat != seat) for each in real])
        except Exception:  # the fresh deal may be one that the rules could never reach
            continue
        remarks += _compare(play, real, other, seat)
    play.restore(real[-1].state)
    return remarks
