"""A co-operative game on a grid: keep the fire down until the rain comes.

On your turn take two actions, each a step or putting out the fire on your own cell. Then a card says where the wind
drops sparks. A third spark makes a cell flare and burn out, which sends one to each neighbour. You all win if the cards
run out, and all lose at the last flare allowed.
"""

from playtest.tabletop import *

game = Game(
    "wildfire",
    players=(2, 3),
    cooperative=True,
    options={"flares": option(4, "flares that lose the game", least=1), "actions": option(2, least=1, most=4)},
    seconds_per_turn=25,
)
game.cards("wildfire.csv", row=int, column=int, sparks=int)

MOST_SPARKS, CARDS_AT_THE_START = 2, 4
WAYS = {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}


@game.state
class State:
    wind: Hidden[Pile]
    blown: Pile
    fire: Grid[3, 3] = 0
    at: PerSeat[tuple[int, int]] = (1, 1)
    flares: int


def spark(s, cell):
    s.fire[cell] += 1
    if s.fire[cell] > MOST_SPARKS and s.flares < s.rules.flares:
        s.fire[cell] = 0
        s.flares += 1
        for neighbour in s.fire.neighbours(cell):
            spark(s, neighbour)


def blow(s):
    s.wind.draw_to(s.blown)
    card = s.blown.top
    for _ in range(card.sparks):
        spark(s, s.fire.cell(card.row - 1, card.column - 1))


@game.set_up
def set_up(s):
    s.wind.shuffle()
    for _ in range(CARDS_AT_THE_START):
        blow(s)


def act(s, me):
    row, column = s.at[me]
    steps = {way: (row + down, column + across) for way, (down, across) in WAYS.items()}
    ways = [way for way, (to_row, to_column) in steps.items() if 0 <= to_row < 3 and 0 <= to_column < 3]
    action = choose(s, me, "act", ["douse", *ways] if s.fire[row, column] else ways, may_pass=True)
    if action == "douse":
        s.fire[row, column] = 0
    elif action:
        s.at[me] = steps[action]


@game.turn
def turn(s, me):
    for _ in range(s.rules.actions):
        act(s, me)
    blow(s)
    if s.flares >= s.rules.flares:
        lose(s, because="the fire is out of control")
    if not s.wind:
        win(s, because="the rain has come")
