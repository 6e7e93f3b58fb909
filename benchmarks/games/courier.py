"""Courier: a 16-card deduction game. One round; last one in, or highest card, wins."""

from enum import IntEnum

from playtest.tabletop import (
    Game,
    Hidden,
    PerSeat,
    Pile,
    Private,
    choose,
    deal,
    finish,
    knock_out,
    move,
    reveal,
    rivals,
)


class Role(IntEnum):
    SENTRY = 1
    SPY = 2
    DUELLIST = 3
    VEIL = 4
    HERALD = 5
    TRADER = 6
    WIDOW = 7
    HEIR = 8


game = Game("courier", players=(2, 4))
game.cards("courier.csv", rank=int)


@game.state
class State:
    deck: Hidden[Pile]
    aside: Hidden[Pile]
    face_up: Pile
    hand: Private[Pile]
    discards: PerSeat[Pile]
    protected: PerSeat[bool]
    out: PerSeat[bool]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    s.deck.draw_to(s.aside)
    if s.players == 2:
        s.deck.draw_to(s.face_up, 3)
    deal(s.deck, s.hand, 1)


def eliminate(s, seat):
    s.hand[seat].move_all_to(s.discards[seat])
    s.out[seat] = True
    knock_out(s, seat)


def targets(s, me):
    return [p for p in rivals(s, me) if not s.protected[p]]


def sentry(s, me):
    if options := targets(s, me):
        victim = choose(s, me, "accuse", options)
        guess = choose(s, me, "name", ["Spy", "Duellist", "Veil", "Herald", "Trader", "Widow", "Heir"])
        if s.hand[victim][0].name == guess:
            eliminate(s, victim)


def spy(s, me):
    if options := targets(s, me):
        reveal(s, s.hand[choose(s, me, "look at", options)], to=me)


def duellist(s, me):
    if options := targets(s, me):
        other = choose(s, me, "duel", options)
        reveal(s, s.hand[other], to=me)
        reveal(s, s.hand[me], to=other)
        mine, theirs = s.hand[me][0].rank, s.hand[other][0].rank
        if mine != theirs:
            eliminate(s, me if mine < theirs else other)


def veil(s, me):
    s.protected[me] = True


def herald(s, me):
    victim = choose(s, me, "make discard", targets(s, me) + [me])  # noqa: RUF005
    card = s.hand[victim][0]
    move(card, s.discards[victim])
    if card.rank == Role.HEIR:
        eliminate(s, victim)
    else:
        (s.deck or s.aside).draw_to(s.hand[victim])


def trader(s, me):
    if options := targets(s, me):
        other = choose(s, me, "swap with", options)
        mine, theirs = s.hand[me][0], s.hand[other][0]
        move(mine, s.hand[other])
        move(theirs, s.hand[me])


@game.turn
def turn(s, me):
    s.protected[me] = False
    s.deck.draw_to(s.hand[me])
    ranks = [card.rank for card in s.hand[me]]
    if Role.WIDOW in ranks and (Role.HERALD in ranks or Role.TRADER in ranks):
        playable = [c for c in s.hand[me] if c.rank == Role.WIDOW]
    else:
        playable = list(s.hand[me])
    card = choose(s, me, "play", playable)
    move(card, s.discards[me])
    match card.rank:
        case Role.SENTRY:
            sentry(s, me)
        case Role.SPY:
            spy(s, me)
        case Role.DUELLIST:
            duellist(s, me)
        case Role.VEIL:
            veil(s, me)
        case Role.HERALD:
            herald(s, me)
        case Role.TRADER:
            trader(s, me)
        case Role.HEIR:
            eliminate(s, me)
    if not s.deck:
        finish(s, [0 if s.out[p] else 100 * s.hand[p][0].rank + sum(c.rank for c in s.discards[p]) for p in s.seats])
