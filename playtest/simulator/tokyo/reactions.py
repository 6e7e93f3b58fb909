"""Cards acting by their rules.

Their damage waits for `damage.settle`, and may then set off more cards. Every such chain ends, because a rule deals
damage only once in it.
"""

from typing import Any

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.card_rules import Deed
from playtest.simulator.tokyo.conditions import has_rule, holds
from playtest.simulator.tokyo.kept_cards import discard, find_card
from playtest.simulator.tokyo.powers import rivals
from playtest.simulator.tokyo.resources import gain_energy, gain_points, heal, lose_energy
from playtest.simulator.tokyo.state import MAX_AMOUNT, NO_CARD, OWN_RULES, Event

Occasion = tuple[int, int, int]
"""An occasion holds the roll or damage that a rule may test, the attacker or NOBODY, and how many times it acts."""
PLAINLY = 0, NOBODY, 1


@compiled
def _deprive(state: Record, seat: int, points: int, energy: int, cause: int) -> None:
    monster = state.visible.monsters[seat]
    gain_points(state, seat, -min(points, monster.points), cause)
    lose_energy(state, seat, min(energy, monster.energy), cause)


@compiled
def _hold_blow(state: Record, seat: int, deeds: Any, holder: int, cause: int, occasion: Occasion) -> None:
    _, attacker, times = occasion
    for earlier in state.blows[: state.this_turn.blows]:
        if earlier.owner == seat and earlier.holder == holder and earlier.cause == cause:
            return
    blow = state.blows[state.this_turn.blows]
    state.this_turn.blows += 1
    blow.owner, blow.holder, blow.cause, blow.attacker = seat, holder, cause, attacker
    blow.to_self, blow.to_rivals = times * deeds[Deed.DAMAGE_SELF], times * deeds[Deed.DAMAGE_OTHERS]
    blow.to_attacker = times * deeds[Deed.DAMAGE_ATTACKER]


@rarely
def carry_out(state: Record, seat: int, deeds: Any, holder: int, cause: int, occasion: Occasion) -> None:
    """Do a rule's deeds, except for discarding and adding to a roll that is under way.

    `holder` is the card that has the rule, if any.
    """
    view, times = state.visible, occasion[2]
    monster = view.monsters[seat]
    gain_points(state, seat, times * deeds[Deed.POINTS], cause)
    gain_energy(state, seat, times * deeds[Deed.ENERGY], cause)
    if deeds[Deed.LOSE_POINTS] | deeds[Deed.LOSE_ENERGY]:
        _deprive(state, seat, times * deeds[Deed.LOSE_POINTS], times * deeds[Deed.LOSE_ENERGY], cause)
    heal(state, seat, times * deeds[Deed.HEAL], cause)
    points, energy = times * deeds[Deed.OTHERS_LOSE_POINTS], times * deeds[Deed.OTHERS_LOSE_ENERGY]
    for other in range(view.rules.players if points | energy else 0):
        if rivals(view, seat) >> other & 1:
            _deprive(state, other, points, energy, cause)
    monster.saved_smashes = min(monster.saved_smashes + times * deeds[Deed.SAVED_SMASHES], MAX_AMOUNT)
    monster.saved_dice = min(monster.saved_dice + times * deeds[Deed.SAVED_DICE], MAX_AMOUNT)
    monster.saved_rerolls = min(monster.saved_rerolls + times * deeds[Deed.SAVED_REROLLS], MAX_AMOUNT)
    if deeds[Deed.DAMAGE_SELF] | deeds[Deed.DAMAGE_OTHERS] | deeds[Deed.DAMAGE_ATTACKER]:
        _hold_blow(state, seat, deeds, holder, cause, occasion)


@rarely
def judge_smashing_rules(state: Record, seat: int, roll: int) -> None:
    """Settle which of a monster's own rules add smashes to a roll, before any card acts on it.

    Their smashes are counted at this point, so their other deeds must follow whatever the cards before them change.
    """
    view = state.visible
    for kept in view.kept[: view.kept_count]:
        for card in (int(kept.card), int(kept.copying)):
            if kept.owner == seat and card != NO_CARD:
                rule = view.rules.card_rules[OWN_RULES + card]
                state.adds_smashes[card] = rule.deeds[Deed.SMASHES] > 0 and holds(view, seat, rule, roll)


@rarely
def follow_own_rule(state: Record, seat: int, card: int, holder: int, occasion: Occasion) -> bool:
    """Follow the rule of a card, which `holder` is or copies. Return whether that discarded the holder."""
    view, rule = state.visible, state.visible.rules.card_rules[OWN_RULES + card]
    acts = bool(state.adds_smashes[card]) if rule.deeds[Deed.SMASHES] else holds(view, seat, rule, occasion[0])
    if not acts:
        return False
    log(state.session, Event.RULE, seat, card, 0)
    carry_out(state, seat, rule.deeds, holder, OWN_RULES + card, occasion)
    if rule.deeds[Deed.DISCARD] and view.rules.deck[holder].keep:
        discard(state, find_card(view, holder))
        return True
    return False


@rarely
def _follow_rules(state: Record, seat: int, when: int, occasion: Occasion) -> None:
    """Follow a monster's rules for a moment.

    Effects act in the order of the printed deck, and then cards' own rules in the order of their purchase.
    """
    view, (detail, attacker, times) = state.visible, occasion
    monster = view.monsters[seat]
    effects = monster.effects & view.rules.effects_at[when]
    while effects:
        effect, effects = lowest_bit(effects), effects & effects - 1
        rule = view.rules.card_rules[effect]
        if holds(view, seat, rule, detail):
            carry_out(state, seat, rule.deeds, NO_CARD, effect, (detail, attacker, times * monster.powers[effect]))
    index = 0
    while monster.own_moments >> when & 1 and index < view.kept_count:
        kept, is_gone = view.kept[index], False
        for card in (int(kept.card), int(kept.copying)):
            if not is_gone and kept.owner == seat and card != NO_CARD and view.rules.deck[card].when == when:
                is_gone = follow_own_rule(state, seat, card, int(kept.card), occasion)
        index += not is_gone


@inlined
def react(state: Record, seat: int, when: int, occasion: Occasion) -> None:
    """Let a monster's cards act at a moment. The caller must then `settle`."""
    if has_rule(state.visible.monsters[seat], when):
        _follow_rules(state, seat, when, occasion)
