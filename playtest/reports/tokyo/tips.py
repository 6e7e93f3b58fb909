"""Rules of thumb for King of Tokyo. Each is a function that gives its answer, and a sentence that says the same."""

import itertools
from collections.abc import Iterator, Mapping
from enum import IntEnum

from playtest.reports.findings.prose import at_most, counted, listed
from playtest.reports.measure.coaching import AGREEMENT, Coach, Tip
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.native import count_bits
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.faces import dice_showing, first_dice
from playtest.simulator.tokyo.powers import SET_SIZE, attack_targets, first_after
from playtest.simulator.tokyo.state import FACES, STATE, Action, Ask, Face, Place

_SILENT = -1
_NEVER = 1000  # as a least number of hearts, points or energy
_STEPS = 5
_NUMBERS = Face.THREE + 1


class TipKind(IntEnum):
    HEARTS = 0
    SMASHES = 1
    ENERGY = 2
    NUMBERS = 3
    YIELD = 4
    BUY = 5
    SWEEP = 6


Dice = tuple[int, int]
"""These two masks hold the dice that a tip says to keep and to reroll. The tip leaves the rest to the bot."""


@inlined
def _hearts(view: Record, keep_up_to: int, reroll_from: int) -> Dice:
    me, dice = view.monsters[view.seat], dice_showing(view, Face.HEART)
    if me.place != Place.OUTSIDE or me.hearts >= reroll_from:
        return 0, dice
    return first_dice(dice, me.max_hearts - me.hearts) * (me.hearts <= keep_up_to), 0


@inlined
def _smashes(view: Record, weak_rival: int, many: int, weak_self: int) -> Dice:
    me, dice, targets = view.monsters[view.seat], dice_showing(view, Face.SMASH), attack_targets(view, view.seat)
    for seat in range(view.rules.players):
        if targets >> seat & 1 and view.monsters[seat].hearts <= weak_rival:
            return dice, 0
    if me.place != Place.OUTSIDE:
        return dice * (count_bits(dice) >= many), 0
    return 0, dice * (me.hearts <= weak_self)


@inlined
def _energy(view: Record, keep_below: int, healthy: int, reroll_from: int) -> Dice:
    me, dice = view.monsters[view.seat], dice_showing(view, Face.ENERGY)
    return dice * (me.points < keep_below and me.hearts >= healthy), dice * (me.points >= reroll_from)


@inlined
def _numbers(view: Record, sets_from: int, pairs_below: int, singles_below: int) -> Dice:
    kept = thrown = 0
    for face in range(_NUMBERS):
        dice = dice_showing(view, face)
        if count_bits(dice) >= SET_SIZE:
            kept |= dice * (face >= sets_from)
        elif face < (singles_below if count_bits(dice) == 1 else pairs_below):
            thrown |= dice
    return kept, thrown


@compiled
def _reroll(view: Record, tip: Record, answer: int) -> int:
    first, second, third = int(tip.first), int(tip.second), int(tip.third)
    if tip.kind == TipKind.HEARTS:
        kept, thrown = _hearts(view, first, second)
    elif tip.kind == TipKind.SMASHES:
        kept, thrown = _smashes(view, first, second, third)
    elif tip.kind == TipKind.ENERGY:
        kept, thrown = _energy(view, first, second, third)
    else:
        kept, thrown = _numbers(view, first, second, third)
    return answer & ~kept | thrown if kept | thrown else _SILENT


@inlined
def _yield(view: Record, leave_up_to: int, stay_from: int, nearly_won: int) -> int:
    me, is_next = view.monsters[view.seat], first_after(int(view.alive), int(view.active)) == view.seat
    if (is_next and me.hearts >= stay_from) or me.points >= nearly_won:
        return 0
    return 1 if me.hearts <= leave_up_to else _SILENT


@compiled
def _purchase(state: Record, points_from: int, no_keeping_from: int, least_cost: int, answer: int) -> int:
    view, best, most, rules_one_out = state.visible, 0, 0, False
    me = view.monsters[view.seat]
    for index in range(state.choice_count if me.points < view.rules.points_to_win else 0):
        if state.choices[index].action == Action.BUY:
            card = view.rules.deck[state.choices[index].card]
            if me.points >= points_from and card.points > most and card.damage_self < me.hearts:
                best, most = index, int(card.points)
            if card.keep and (me.points >= no_keeping_from or card.cost < least_cost):
                rules_one_out = True
                if index == answer:
                    answer = 0
    return best or (answer if rules_one_out else _SILENT)


@inlined
def _sweep(state: Record, never_below: int, always_from: int, answer: int) -> int:
    last, energy = int(state.choice_count) - 1, state.visible.monsters[state.visible.seat].energy
    if state.choices[last].action != Action.SWEEP or state.choices[answer].action == Action.BUY:
        return _SILENT
    return 0 if energy < never_below else last if energy >= always_from else _SILENT


@compiled
def _advice(state: Record, tip: Record, decision: int, answer: int) -> int:
    """Return the answer nearest to the bot's that follows the tip, or `_SILENT` if the tip has nothing to say."""
    first, second, third = int(tip.first), int(tip.second), int(tip.third)
    if decision == Ask.REROLL and tip.kind <= TipKind.NUMBERS:
        return _reroll(state.visible, tip, answer)
    if decision == Ask.LEAVE and tip.kind == TipKind.YIELD:
        return _yield(state.visible, first, second, third)
    if decision == Ask.MARKET and tip.kind == TipKind.BUY:
        return _purchase(state, first, second, third, answer)
    return _sweep(state, first, second, answer) if decision == Ask.MARKET and tip.kind == TipKind.SWEEP else _SILENT


@inlined
def _differs(view: Record, decision: int, advice: int, answer: int) -> bool:
    """Say whether the advice differs from the answer. Dice that show the same face count as alike."""
    if decision != Ask.REROLL:
        return advice != answer
    for face in range(FACES):
        if count_bits(advice & dice_showing(view, face)) != count_bits(answer & dice_showing(view, face)):
            return True
    return False


@compiled
def _coach(state: Record, notes: Record, decision: int, answer: int) -> int:
    aid, given = state.intervention.aid, answer
    if aid.followed and state.session.entrants[state.visible.seat] != 0:
        return answer
    for index in range(aid.count):
        advice = _advice(state, aid.tips[index], decision, given)
        if advice != _SILENT:
            notes.applied[index] += 1
            notes.broken[index] += _differs(state.visible, decision, advice, given)
            given = advice if aid.followed else given
    return given


def _steps(most: int, steps: int = _STEPS) -> list[int]:
    """List up to `steps` about evenly spaced whole numbers that end at `most`. None is less than 1."""
    return sorted({max(round(most * step / steps), 1) for step in range(1, steps + 1)})


def _tip(topic: str, code: tuple[int, ...], clauses: Mapping[str, object]) -> Tip:
    return Tip(topic, " ".join(clause for clause, applies in clauses.items() if applies), code)


def _hearts_tip(keep: int, reroll: int) -> Tip:
    rerolling = "Reroll hearts in Tokyo"
    if reroll != _NEVER:
        rerolling += f", or when you have {reroll} or more"
    clauses = {f"Outside Tokyo, keep hearts when you have {at_most(keep, 'hearts')}.": True, f"{rerolling}.": True}
    return _tip("hearts", (TipKind.HEARTS, keep, reroll), clauses)


def _smashes_tip(rival: int, many: int, own: int) -> Tip:
    clauses = {
        f"Keep smashes that would hit someone with {at_most(rival, 'hearts')}.": True,
        f"In Tokyo, also keep {'any others' if many == 1 else f'{many} or more'}.": many != _NEVER,
        f"Outside, reroll any others if you have {at_most(own, 'hearts')}.": own,
    }
    return _tip("smashes", (TipKind.SMASHES, rival, many, own), clauses)


def _energy_tip(until: int, healthy: int, reroll: int) -> Tip:
    keeping = f"Keep energy until you have {counted(until, 'points')}"
    if healthy > 1:
        keeping += f", while you have {healthy} hearts or more"
    clauses = {f"{keeping}.": until, f"Reroll energy once you have {counted(reroll, 'points')}.": reroll != _NEVER}
    return _tip("energy", (TipKind.ENERGY, until, healthy, reroll), clauses)


def _numbers_tip(sets_from: int, pairs_below: int, singles_below: int) -> Tip:
    faces = ["1s", "2s", "3s"]
    rerolling = f"Reroll lone {listed(faces[:singles_below])}"
    if pairs_below:
        rerolling += f", and a pair of {listed(faces[:pairs_below], joint='or')}"
    clauses = {f"Keep a set of three {listed(faces[sets_from:], joint='or')}.": True, f"{rerolling}.": True}
    return _tip("numbers", (TipKind.NUMBERS, sets_from, pairs_below, singles_below), clauses)


def _yield_tip(leave: int, stay: int, nearly_won: int, is_duel: bool) -> Tip:
    reasons = []
    if stay != _NEVER:
        conditions = [] if is_duel else ["your turn is next"]
        if stay > 1:
            conditions.append(f"you have {stay} hearts or more")
        reasons.append(listed(conditions))
    if nearly_won != _NEVER:
        reasons.append(f"you have {nearly_won} points or more")
    clauses = {
        f"When you are hit in Tokyo, stay if {', or if '.join(reasons)}.": reasons,
        f"{'Otherwise' if reasons else 'When you are hit in Tokyo,'} leave with {at_most(leave, 'hearts')}.": True,
    }
    return _tip("yielding", (TipKind.YIELD, leave, stay, nearly_won), clauses)


def _buy_tip(points_from: int, late: int, least_cost: int) -> Tip:
    shunned = [f"that costs under {least_cost}"] if least_cost else []
    if late != _NEVER:
        shunned.append(f"once you have {counted(late, 'points')}")
    clauses = {
        f"From {counted(points_from, 'points')} on, buy the card that gives most points, if you survive it.": (
            points_from != _NEVER
        ),
        f"Buy no keep card {', and none '.join(shunned)}.": shunned,
    }
    return _tip("buying", (TipKind.BUY, points_from, late, least_cost), clauses)


def _sweep_tip(never_below: int, always_from: int, cost: int) -> Tip:
    clauses = {
        f"Do not sweep with less than {never_below} energy.": never_below > cost,
        f"With {always_from} energy or more and nothing that you want to buy, sweep.": always_from != _NEVER,
    }
    return _tip("sweeping", (TipKind.SWEEP, never_below, always_from), clauses)


def _card_tips(rules: Rules) -> Iterator[Tip]:
    points, cost = _steps(rules["points_to_win"]), rules["sweep_cost"]
    for until, reroll in itertools.combinations([0, *points, _NEVER], 2):
        yield from (
            _energy_tip(until, hearts, reroll)
            for hearts in (sorted({1, *_steps(rules["hearts"])[2:-1]}) if until else [1])
        )
    late = [*_steps(rules["points_to_win"], 10)[4:-1], _NEVER]
    yield from itertools.starmap(_buy_tip, itertools.product(late, late, (0, 4, 5)))
    for never_below, always_from in itertools.combinations_with_replacement([*range(cost, cost + 9), _NEVER], 2):
        if never_below != _NEVER:
            yield _sweep_tip(never_below, always_from, cost)


def _tips(rules: Rules) -> list[Tip]:
    hearts, coarse, is_duel = _steps(rules["hearts"], 10), _steps(rules["hearts"]), rules.players == 2
    numbers = [
        (sets, *rest)
        for sets in range(_NUMBERS)
        for rest in itertools.combinations_with_replacement(range(_NUMBERS + 1), 2)
    ]
    nearly_won = [*_steps(rules["points_to_win"], 10)[-3:-1], _NEVER]
    yields = itertools.product(hearts[:-1], [*hearts[1:-2], _NEVER], nearly_won)
    return [
        *itertools.starmap(_hearts_tip, itertools.combinations([*hearts, _NEVER], 2)),
        *itertools.starmap(_smashes_tip, itertools.product(hearts[:7], (1, 2, 3, _NEVER), [0, *coarse[:3]])),
        *(_numbers_tip(*each) for each in numbers if each[-1]),
        *(_yield_tip(leave, stay, points, is_duel) for leave, stay, points in yields if stay > leave or not is_duel),
        *(_card_tips(rules) if rules["cards"] else ()),
    ]


COACH = Coach(_tips, Entry(_coach, STATE, AGREEMENT, int, int))
