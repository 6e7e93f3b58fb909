"""What a person at the table sees, and is asked."""

from playtest.simulator.jit import Record
from playtest.simulator.model.declaration import Prompt, ordinal
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card, card_text, each_copy
from playtest.simulator.tokyo.state import NO_CARD, Action, Ask, Face, Place
from playtest.simulator.tokyo.words import counted

_QUESTIONS = {  # and what it is called to do nothing
    Ask.LEAVE: ("You are hit. Do you leave Tokyo?", "stay"),
    Ask.JETS: ("You are attacked for {hit}. Do you leave Tokyo unhurt, by Jets?", "stay"),
    Ask.MARKET: ("What do you buy?", "stop"),
    Ask.DWELLER: ("Background Dweller: do you throw a three again?", "keep it"),
    Ask.EXTRA_ROLL: ("Do you take another reroll?", "stop"),
    Ask.PROBE: ("Psychic Probe: do you throw one of the roller's dice again?", "pass"),
    Ask.CHANGE_DIE: ("Do you turn a die?", "stop"),
    Ask.HEART_DIE: ("What does this heart do?", "nothing"),
    Ask.WINGS: ("You are about to lose {hit}. Do you use Wings?", "take the hit"),
    Ask.RAPID_HEALING: ("Rapid Healing: how much do you heal?", "nothing"),
    Ask.OPPORTUNIST: ("Opportunist: do you buy a card that has just been turned up?", "pass"),
    Ask.MIMIC: ("Which card does Mimic copy?", "no change"),
    Ask.METAMORPH: ("Metamorph: do you sell a card?", "stop"),
}
_ABOUT_DICE = (Ask.DWELLER, Ask.EXTRA_ROLL, Ask.PROBE, Ask.CHANGE_DIE)


def _kept_name(kept: Record, cards: list[Card]) -> str:
    copied = f" as {cards[kept.copying].name}" if kept.copying != NO_CARD else ""
    charges = f" ({kept.charges} left)" if kept.charges else ""
    return cards[kept.card].name + copied + charges


def _standing(view: Record, seat: int, cards: list[Card]) -> str:
    monster = view.monsters[seat]
    if not view.alive >> seat & 1:
        return "eliminated"
    parts = [counted(int(monster.hearts), "heart"), counted(int(monster.points), "point")]
    if view.rules.cards:
        parts.append(f"{monster.energy} energy")
    if monster.place:
        parts.append(f"in Tokyo {Place(monster.place).name.title()}")
    parts += [counted(int(monster[token]), f"{token} token") for token in ("poison", "shrink") if monster[token]]
    kept = [_kept_name(each, cards) for each in view.kept[: view.kept_count] if each.owner == seat]
    return ", ".join(parts) + (f"; has {', '.join(kept)}" if kept else "")


def standings(state: Record, rules: Rules, seat: int | None) -> list[str]:
    cards = each_copy(rules.deck)
    return [_standing(state.visible, each, cards) for each in range(rules.players)]


def table(state: Record, rules: Rules, seat: int | None) -> list[str]:
    view, cards = state.visible, each_copy(rules.deck)
    on_show = [cards[card] for card in view.market[: rules["market_size"]] if card != NO_CARD] if rules["cards"] else []
    return [f"for sale: {', '.join(f'{card.name} ({card.cost})' for card in on_show)}"] if on_show else []


def _face(face: int) -> str:
    """Name a face in letters, since a person picks a die by its number."""
    return Face(face).name.lower()


def _choice_text(choice: Record, view: Record, decision: int, cards: list[Card]) -> str:
    card = cards[choice.card].name if choice.card != NO_CARD else ""
    rival = f"the {ordinal(choice.seat)} monster" if choice.seat >= 0 else ""
    texts = {
        Action.NOTHING: lambda: _QUESTIONS[Ask(decision)][1],
        Action.BUY: lambda: f"buy {card} from {rival}" if rival else f"buy {card}",
        Action.REROLL: lambda: f"reroll a {_face(choice.face)}" if decision == Ask.PROBE else "reroll",
        Action.SET_DIE: lambda: f"turn {_face(view.dice[choice.slot])} to {_face(choice.face)}",
        Action.HEAL: lambda: f"heal {choice.amount or 1}",
        Action.HEAL_RIVAL: lambda: f"heal {rival}",
        Action.COPY: lambda: f"copy {card}",
        Action.SELL: lambda: f"sell {card}",
        Action.PAY: lambda: "use Wings",
    }
    action = Action(choice.action)
    text = texts[action]() if action in texts else action.name.lower().replace("_", " ")
    if card and action in (Action.REROLL, Action.SET_DIE):
        text += f" with {card}"
    return f"{text} for {abs(choice.cost)} energy" if choice.cost else text


def _wares(view: Record, rules: Rules, cards: list[Card]) -> list[str]:
    places = [("For sale", card) for card in view.market[: rules["market_size"]]] + [("Top card", view.top_card)]
    shown = [(place, cards[card]) for place, card in places if card != NO_CARD]
    return [
        f"{place}: {card.name} at {card.cost} ({'keep' if card.keep else 'discard'}): {card_text(card)}"
        for place, card in shown
    ]


def prompt(state: Record, rules: Rules, decision: int, count: int) -> Prompt:
    view, cards = state.visible, each_copy(rules.deck)
    dice, scene = [_face(face) for face in view.dice[: view.dice_count]], _wares(view, rules, cards)
    if decision == Ask.REROLL:
        return Prompt(f"Which dice do you throw again? {counted(int(view.rerolls_left), 'reroll')} left.", dice, scene)
    choices = state.stay_or_yield if decision in (Ask.LEAVE, Ask.JETS) else state.choices[:count]
    if decision in _ABOUT_DICE:
        scene.append(f"The dice: {', '.join(dice)}")
    return Prompt(
        _QUESTIONS[Ask(decision)][0].format(hit=view.hit),
        [_choice_text(choice, view, decision, cards) for choice in choices],
        scene,
    )
