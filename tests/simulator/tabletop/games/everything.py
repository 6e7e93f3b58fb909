"""No game to play: it uses every word of the kit, and every part of Python that compiles."""

import math

from playtest import tabletop
from playtest.tabletop import (
    Announced,
    Dice,
    Game,
    Grid,
    Hidden,
    PerSeat,
    Pile,
    Private,
    Seat,
    choose,
    choose_some,
    choose_together,
    deal,
    finish,
    goes_next,
    knock_out,
    move,
    option,
    reveal,
    rivals,
    roll,
    starting_with,
    team_of,
)

OPTIONS = {"hand": [3, 4], "mode": option("calm", words=["wild"]), "bonus": True, "rounds": 9, "shift": -2}
game = Game("everything", players=(2, 4), options=OPTIONS)
Card = game.cards("everything.csv", cost=int, colour=("red", "blue", "green"), note=str, rare=bool)
LINES = ((0, 1, 2), (3, 4, 5))
WORTH = {"red": 1, "blue": 2, "green": 4, "": 0}


@game.state
class State:
    deck: Hidden[Pile[Card]]
    market: Pile
    hand: Private[Pile]
    buried: Hidden[PerSeat[Pile]]
    score: Announced[PerSeat[int]]
    bid: Private[int] = 1
    cup: Private[Dice[2, 4]]
    dice: Dice[3]
    fate: Hidden[int]
    board: Grid[2, 3, Seat]
    farm: PerSeat[Grid[2, 2]]
    leader: Seat
    trump: str = "red"
    round: Announced[int]
    is_night: bool


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, s.rules.hand)
    s.deck.draw_to(s.market, count=3)
    s.fate = roll(s, 3) * 0 + s.deck[0].cost
    for seat in s.seats:
        s.cup[seat].roll()
        move(choose(s, seat, "bury", s.hand[seat]), s.buried[seat])


def dearest(cards, least=0):
    best = None
    for card in cards:
        if card.cost >= least and (best is None or card.cost > best.cost):
            best = card
    return best


def cost_of(card):
    return card.cost


def with_cards(s, me):
    hand = s.hand[me]
    if card := s.deck.draw():
        s.market.add(card) if card.rare else s.deck.put_under(card)
    for card in choose_some(s, me, "sell", hand, most=2):
        hand.remove(card)
        s.score[me] += WORTH[card.colour] + (card.colour == s.trump) + 2 * (card.note in ("big", "small"))
    if best := dearest(s.market, least=2) or s.market.top:
        s.trump = best.colour or "red"
        tabletop.move(best, hand)
    if (taken := s.hand[rivals(s, me)[0]].random_card()) is not None and taken not in hand:
        reveal(s, taken, to=me)
    if len(s.market) > 2:
        s.score[me] += sorted(s.market, key=cost_of, reverse=True)[1].cost - min(s.market, key=lambda c: -c.cost).cost
        s.market.move_all_to(s.deck)
        s.deck.shuffle()


def with_dice(s, me):
    s.dice.roll()
    s.dice.reroll(choose_some(s, me, "reroll", s.dice))
    s.dice[0] = max(s.dice[0], 2, s.turn % 4)
    counts = [0] * 7
    for die in s.dice:
        counts[die] += 1
    low, middle, high = sorted(s.dice)
    s.score[me] += max(counts) + counts.index(max(counts)) + s.dice.count(6) + (low < middle <= high) + sum(s.cup[me])
    s.round += math.ceil(high / 4) + round(low * 0.75) + int(-middle / 2) + abs(s.rules.shift) ** 2 - -high // 4 % 3


def with_grids(s, me):
    cell = choose(s, me, "mark", s.board.empty(), may_pass=True)
    if cell is not None:
        s.board[cell] = me
        s.score[me] += sum(s.board[near] == me for near in s.board.neighbours(cell, diagonally=s.is_night))
    if s.board.has_line(me, 2) and not any(all(s.board[at] == me for at in line) for line in LINES):
        s.board[s.board.cells_with(me)[-1]] = None
    for row in range(2):
        for column in range(1, -1, -1):
            s.farm[me][row, column] = (s.farm[me][s.farm[me].cell(row, column)] or 0) + row - column
    s.score[choose(s, me, "favour", s.seats)] += s.farm[me][1, 0]


def with_lists(s, me):
    numbers = []
    for index, seat in enumerate(starting_with(s, me)):
        numbers.append(index * s.score[seat] & 15)
    numbers += [roll(s), 7]
    numbers.remove(7)
    pairs = [(one, other) for one, other in zip(numbers, reversed(numbers), strict=True)]
    for first, second in pairs + [(each, -each) for each in numbers[1:][:2] if each]:
        first, second = second, first
        s.round -= first - second
    while numbers:
        numbers = numbers[:-1]
        if len(numbers) == 2:
            continue
        if s.turn & 1 and numbers[-1:]:
            break
    else:
        s.is_night = not s.is_night
    s.round += max([n for n in numbers if n > 3], default=-1) + len(list(range(2, 9, 3))) + all(numbers)
    kept = [n for n in range(60) if n % 7 if (me + 60 // (n % 7)) % 4]  # it outgrows a new list's room
    s.round += sum(at * n for at, n in enumerate(kept)) % 11


def grow(cells):
    cells += [5]


def step(s):
    s.leader = (s.leader or 0) // 2
    return s.turn >> 1


def with_changing_lists(s, me):
    reached = [roll(s) - 1]
    for cell in reached:
        reached += [near for near in s.board.neighbours(cell) if near not in reached]
    for cell in reached:
        if cell % 2:
            reached.remove(cell)
    grow(reached)
    s.cup[me].reroll(choose_some(s, team_of(s, me), "swap", s.cup[me], most=1))
    s.score[s.leader or 0] += step(s) + len(reached) + (1 << reached[0])


def with_secrets(s, me):
    s.bid[me] = choose(s, me, "bid", range(3), secret=True)
    picks = choose_together(s, "throw", ["rock", "paper"], may_pass=True)
    shown = choose_together(s, "show", s.hand, may_pass=True)
    amounts = choose_together(s, "offer", [range(1 + seat) for seat in s.seats])
    for seat, pick in zip(s.seats, picks, strict=False):
        match pick:
            case "rock" | "paper" if shown[seat]:
                reveal(s, shown[seat])
                s.score[seat] += shown[seat].cost
            case None:
                s.score[seat] -= s.bid[seat]
            case _:
                s.score[seat] += amounts[seat] or s.fate


@game.turn
def turn(s, me):
    assert 0 <= me < s.players
    step = choose(s, me, "do", ("cards", "dice", "grids", "lists", "secrets"))
    if step == "cards":
        with_cards(s, me)
    elif step == "dice":
        with_dice(s, me)
    elif step == "grids":
        with_grids(s, me)
    elif step == "lists":
        with_lists(s, me)
        with_changing_lists(s, me)
    else:
        with_secrets(s, me)
    s.leader = max(s.seats, key=lambda seat: s.score[seat])
    if s.rules.mode == "wild" or (s.rules.bonus and choose(s, me, "again") and roll(s) > 4):
        goes_next(s, s.leader)
    if s.score[me] < -3 or roll(s, 20) == 1:
        knock_out(s, me)
    if s.turn >= s.rules.rounds * s.players:
        finish(s, [score + len(s.buried[seat]) for seat, score in enumerate(s.score)])
