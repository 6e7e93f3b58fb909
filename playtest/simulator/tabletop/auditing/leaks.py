"""A turn is played again with all that one seat never sees dealt afresh. What that seat is shown must not change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.errors import InputError
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.tabletop.auditing.random_play import RandomPlay, Saved, TurnPoint
from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.writing.layout import Field


def _sight(play: RandomPlay, moment: TurnPoint, seat: int) -> tuple[list[Any], dict[Field, Any]]:
    """Return what the rules openly tell the seat, and the public fields, which should tell it nothing more."""
    play.restore(moment.state)
    core, fields = play.core, [each for each in play.rules.layout.fields if not each.shape.is_pile]
    cards = play.memory["cards"][0, : core.card_count]
    faces = np.where(cards["known"] >> seat & 1, cards["kind"].astype(int), -1)
    told = [moment.seat, moment.question, core.ending, core.out, core.visible.mover]
    told += [faces.tolist(), cards["pile"].tolist()]
    told += [play.values_of(each)[seat] for each in fields if each.shape.sight == Sight.PRIVATE]
    public = {each: play.values_of(each) for each in fields if each.shape.sight == Sight.PUBLIC}
    told += [value for each, value in public.items() if each.shape.announced]
    return told, public


def _deal_unseen_afresh(play: RandomPlay, start: Saved, until: TurnPoint, seat: int) -> None:
    play.restore(start)
    mixes, luck = play.memory["cards"]["mixes"][0, :, seat], np.array([(int(play.luck.random() * (1 << 53)),)], STREAM)
    true_mixes = mixes.copy()
    mixes[until.ever_seen[0] >> seat & 1 == 1] = 0  # the cards that the seat goes on to see keep their faces
    play.core.visible.seat = play.fooled = seat
    play.redeal(luck)
    mixes[:] = true_mixes


@dataclass(frozen=True)
class Comparison:
    look_alike: bool
    """The seat was openly told the same all through the turn."""
    leak: str = ""


def compare(play: RandomPlay, real: Sequence[TurnPoint], other: Sequence[TurnPoint], seat: int) -> Comparison:
    """Compare a turn with the same turn in another world, which differs only in what this seat cannot see."""
    who = f"the {ordinal(seat)} player"
    for one, two in zip(real, other, strict=False):
        (told, public), (told_too, public_too) = _sight(play, one, seat), _sight(play, two, seat)
        is_asked, leaking = one.seat == seat, [field for field in public if public[field] != public_too[field]]
        if told != told_too or play.core.ending:
            return Comparison(False)
        if leaking and (is_asked or one is real[-1]):
            name = leaking[0].name
            place = play.changed_at.get(name) or origin_of(play.rules.turn)
            return Comparison(
                False,
                f"{place}: {name} is public, but depends on what {who} cannot see. If"
                f" players are meant to learn that, declare {name} as Announced, or reveal any cards first. If not,"
                " make it Private or Hidden.",
            )
        if is_asked and one.options != two.options:
            return Comparison(
                False,
                f"{one.place}: the options of {who} depend on what they cannot see, which gives it away. Offer the same"
                " options either way, or first reveal the cards or put the fact in an Announced field.",
            )
        if not (one.is_secret or one.taken == two.taken):  # a rival has been seen to do something else
            return Comparison(False)
    return Comparison(True)


def _leak_in_what_is_shown(play: RandomPlay, start: Saved, real: Sequence[TurnPoint], seat: int) -> str:
    _deal_unseen_afresh(play, start, real[-1], seat)
    try:
        other = play.noted_turn([each.answer for each in real])
    except Exception:  # the fresh deal may be one that the rules could never reach
        return ""
    # Once a rival's options differ, the same answer is another choice.
    alike = next(
        (at + 1 for at, pair in enumerate(zip(real, other, strict=False)) if pair[0].options != pair[1].options), None
    )
    return compare(play, real, other[:alike], seat).leak


def _leak_in_what_is_held(play: RandomPlay, start: Saved, real: Sequence[TurnPoint], asked: int) -> str:
    """Describe any secret that the rules keep in a variable while a player chooses.

    A bot's fork deals the State afresh at a question, but the rules' variables keep what they held. So reach the
    question in another world that looks the same, put the real State back, and see if the turn ends alike.
    """
    seat = real[asked].seat
    script = [each.answer + (each.is_secret and each.seat != seat and at < asked) for at, each in enumerate(real)]
    _deal_unseen_afresh(play, start, real[asked], seat)
    other = play.noted_turn(script, (asked, real[asked].state))
    if len(other) <= asked or other[asked].options != real[asked].options:
        return ""
    if any(
        _sight(play, one, seat) != _sight(play, two, seat) for one, two in zip(real[: asked + 1], other, strict=False)
    ):
        return ""
    if other[-1].seat >= 0 or play.lasting(other[-1].state) != play.lasting(real[-1].state):
        held = [name for name, value in real[asked].variables.items() if other[asked].variables.get(name) != value]
        return (
            f"{real[asked].place}: while the {ordinal(seat)} player chooses, the rules are holding"
            f" {f'in {held[0]} ' if held else ''}something that this player cannot see, so a bot that looks ahead would"
            " cheat. Keep it only in a Private or Hidden field, and read it after the choice."
        )
    return ""


def faults_in_a_turn(play: RandomPlay, seats: Sequence[int]) -> list[str]:
    """Play the next turn, and describe any leaks to these seats or to one that is asked."""
    start = play.saved()
    real = play.noted_turn([])
    play.restore(start)
    again = play.noted_turn([each.answer for each in real])
    if again[-1].state != real[-1].state:
        raise InputError(
            f"{origin_of(play.rules.turn)}: the same turn, played twice, came out differently. Keep all that changes in"
            " the State, and take all luck from roll, shuffle and random_card."
        )
    leaks = [_leak_in_what_is_shown(play, start, real, seat) for seat in seats]
    if real[1:]:
        leaks.append(_leak_in_what_is_held(play, start, real, int(play.luck.random() * (len(real) - 1))))
    play.restore(real[-1].state)
    return list(filter(None, leaks))
