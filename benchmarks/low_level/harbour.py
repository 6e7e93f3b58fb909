import csv
from pathlib import Path

import numpy as np
from frame import CHOICE, WON, declared

from playtest.kit import SESSION, STREAM, Luck, Record, ask, compiled, luck, random_below, record_type, write_result

EFFECTS = ("", "trade", "raid", "build", "hire", "sabotage")
TRADE, RAID, BUILD, HIRE, SABOTAGE = range(1, 6)
with (Path(__file__).parents[2] / "examples" / "tabletop" / "harbour.csv").open() as sheet:
    CARDS = [
        (int(row["cost"]), int(row["fame"]), EFFECTS.index(row["effect"]), int(row["amount"] or 0))
        for row in csv.DictReader(sheet)
        for _ in range(int(row["copies"]))
    ]
SIZE = len(CARDS)
CARD = record_type(cost="i8", fame="i8", effect="i8", amount="i8")
PILE = record_type(count="i8", cards=("i1", SIZE))
VIEW = record_type(
    seat="i8", coins=("i8", 2), fame=("i8", 2), hand=PILE, discards=PILE, buildings=(PILE, 2), cards=(CARD, SIZE)
)
STATE = record_type(session=SESSION, visible=VIEW, luck=STREAM, deck=PILE, hands=(PILE, 2), choices=(CHOICE, SIZE + 1))


@compiled
def add(pile: Record, card: int) -> None:
    pile.cards[pile.count] = card
    pile.count += 1


@compiled
def take(pile: Record, place: int) -> int:
    card = pile.cards[place]
    pile.count -= 1
    for index in range(place, pile.count):
        pile.cards[index] = pile.cards[index + 1]
    return card


@compiled
def draw(state: Record, seat: int, count: int) -> bool:
    if not state.deck.count:
        return False
    for _ in range(min(count, state.deck.count)):
        add(state.hands[seat], take(state.deck, state.deck.count - 1))
    return True


@compiled
def set_up(state: Record) -> None:
    view, deck = state.visible, state.deck
    state.luck.counter, deck.count, view.discards.count = luck(state.session, Luck.DEAL), SIZE, 0
    for card in range(SIZE):
        other = random_below(state.luck, card + 1)
        deck.cards[card] = deck.cards[other]
        deck.cards[other] = card
    for seat in range(2):
        view.coins[seat], view.fame[seat], view.buildings[seat].count, state.hands[seat].count = 2, 0, 0, 0
        draw(state, seat, 4)


@compiled
def play(state: Record, me: int, number: int) -> None:
    view, rival = state.visible, 1 - me
    card = view.cards[number]
    add(view.buildings[me] if card.effect == BUILD else view.discards, number)
    view.coins[me] -= card.cost
    view.fame[me] += card.fame
    if card.effect == TRADE:
        view.coins[me] += card.amount
    elif card.effect == RAID:
        taken = min(card.amount, view.coins[rival])
        view.coins[rival] -= taken
        view.coins[me] += taken
    elif card.effect == HIRE:
        draw(state, me, card.amount)
    elif card.effect == SABOTAGE and view.buildings[rival].count:
        targets = view.buildings[rival]
        add(view.discards, take(targets, ask(state.session, view, 0, targets.cards, targets.count)))


@compiled
def play_into(state: Record, row: Record) -> None:
    view, turns = state.visible, 0
    while True:
        me = view.seat = turns % 2
        hand, count = state.hands[me], 0
        turns += 1
        view.coins[me] += 1
        for index in range(view.buildings[me].count):
            view.coins[me] += view.cards[view.buildings[me].cards[index]].amount
        view.hand.count = hand.count
        for index in range(hand.count):
            view.hand.cards[index] = hand.cards[index]
            if view.cards[hand.cards[index]].cost <= view.coins[me]:
                state.choices[count] = index
                count += 1
        choice = ask(state.session, view, 0, state.choices, count + 1)
        if choice < count:
            play(state, me, take(hand, state.choices[choice]))
        else:
            add(view.discards, take(hand, ask(state.session, view, 0, hand.cards, hand.count)))
        if not draw(state, me, 1):
            winner = random_below(state.luck, 2) if view.fame[0] == view.fame[1] else int(view.fame[1] > view.fame[0])
            write_result(state.session, row, winner, WON, turns)
            return


def configure(state: Record, rules: object) -> None:
    state.visible.cards[:] = np.array(CARDS, CARD)


GAME = declared("harbour", STATE, set_up, play_into, configure)
