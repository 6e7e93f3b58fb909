"""Random rules from all that the manual says compiles, and playing them both ways.

They make no sense as games, and many raise. Then the compiled rules must fail in the same turn.
"""

import contextlib
import random
import re
import textwrap
import warnings
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.live_game import stop_flag
from playtest.simulator.errors import InputError, PastALimit, PlaytestError, PlaytestWarning
from playtest.simulator.files.user_code import import_file
from playtest.simulator.jit.native import FAILED, address_of
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.tabletop.auditing.audit import audit
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.translating.program import translate
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.figures import figures_in
from playtest.simulator.tabletop.writing.layout import Layout

SHEET = """name,copies,rank,suit,rare,weight
Ash,3,1,red,,0.1
Birch,2,2,blue,x,-2.5
Cedar,3,3,red,,0.7
Damson,4,5,,x,1000.3
"""
FRAME = """
import enum, functools, math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise, product
from typing import NamedTuple
from playtest.tabletop import *

game = Game("random", players=3, options={{"rule": 0, "gift": [1, 2], "mood": option("calm", words=["wild"])}})
game.cards("random.csv", rank=int, suit=("red", "blue"), rare=bool, weight=float)
PRIMES, STEPS, WORTH, PAIRS = (2, 3, 5), [4, 0, -1], {{"red": 1, "blue": 7, "": 0}}, ((1, 2), (3, 4))

@game.set_up
def set_up(s):
    if s.rules.rule % 2:
        s.deck.shuffle()
        deal(s.deck, s.hand, 2)
    else:  # so that the deck still lies in runs
        for seat in range(6):
            move(s.deck.random_card(), s.hand[seat % 3])
    s.dice.roll()

def note(s, number):
    s.log = (s.log * 31 + (-7 if number is None else number % 1000003)) % 1000003

def bump(s, by=1):
    s.n = (s.n + by) % 9
    s.dice[0] = 1 + s.n % 3
    s.score[0] += 1
    s.deck.draw_to(s.table)
    return s.n

def push(numbers, number=6):
    if len(numbers) < 8:
        numbers.append(number)
    return len(numbers)

def below(s, numbers):
    return (each for each in numbers if each < s.n)

def half(number):
    if number % 2:
        return number / 2
    return number // 2

def scaled(number, factor=2):
    return number * factor

@functools.wraps(scaled)
def wrapped(number, factor=5):
    return scaled(number, factor) + 1

class Role(enum.IntEnum):
    SPY = 1
    COOK = 2
    KING = 5

    def doubled(self):
        return 2 * self

class Mood(enum.Enum):
    CALM = "calm"
    WILD = "wild"

class Bid(NamedTuple):
    size: int
    suit: str = "red"

    @property
    def worth(self):
        return self.size * WORTH.get(self.suit, 2)

@dataclass(frozen=True, order=True)
class Road:
    length: int
    suit: str

    def longer(self, by=1):
        return Road(self.length + by, self.suit)

@dataclass
class Purse:
    coins: int = 1
    spent: list = field(default_factory=list)

    def pay(self, amount):
        self.coins -= amount
        self.spent.append(amount)
        return self.coins

@game.state
class State:
    deck: Pile
    table: Pile
    hand: PerSeat[Pile]
    log: int
    n: int = 3
    flag: bool
    trump: str
    leader: Seat
    score: PerSeat[int] = 2
    dice: Dice[3, 3]
    cup: PerSeat[Dice[2, 2]]
    board: Grid[2, 3]
    marks: Grid[2, 2, bool]
    queue: list[int] = (4, 1)
    marked: set[tuple[int, str]]
    bag: Counter[int]
    owner: dict[Road, Seat | None]
    notes: PerSeat[list[Bid]]
    wounds: PerCard[int]
    mood: Mood = Mood.CALM
    role: Role
    lead: Card
    best: Bid

def descend(s, number, seen=frozenset()):
    if number < 1 or number in seen or len(seen) > 4:
        return len(seen)
    return max(descend(s, number - step, seen | {{number}}) for step in (1, 3)) + (bump(s) if number == 2 else 0)

def around(number):
    for step in (-1, 1):
        if number + step:
            yield number + step
    yield from PRIMES[: number % 3]

def is_even(number):
    return number == 0 or is_odd(number - 1)

def is_odd(number):
    return number != 0 and is_even(number - 1)

SCORING = {{'red': lambda s, n: n + s.n, 'blue': lambda s, n: max([n, 3], key=lambda k: -k), '': lambda s, n: 4}}
ROADS, LOW, PRICES = [Road(2, "red"), Road(1, "blue"), Road(2, "blue")], frozenset([0, 1]), Counter(red=2)
DEEDS, SETTINGS = {{Role.SPY: bump, Role.KING: note}}, {{"limit": 4, "suit": "blue"}}

{functions}

@game.turn
def turn(s, me):
    {calls}
    if s.turn >= (3 if s.rules.rule else 1):
        finish(s, s.score)
"""
OPENING = """
a, b, x, m, w, c = 1, me, 0.5, s.board[0], "red", s.deck.top
xs, ys, t, cs = [1, 2, 3], [roll(s), 0], (a, b), list(s.hand[me])
u, d, e, g, r, q, o = {a, 2}, {"red": 1}, Counter(xs), defaultdict(list), ROADS[me], Purse(), (a, w)
g[w].append(q.pay(2))
"""
CLOSING = """
for each in [a, b, m, w == "red", c.rank if c else None, len(cs), x > 1, math.floor(min(max(x, -9e3), 9e3) * 64)]:
    note(s, each)
for each in xs + ys + list(t) + sorted(u) + list(d.values()) + q.spent + [q.coins, r.length, o[0], len(o[1])]:
    note(s, each)
for key, count in e.items():
    note(s, 100 * key + count)
for suit in [*d, *g]:
    note(s, len(suit) + sum(g[suit]))
"""

# A word in angle brackets stands for anything of that kind. The first few of each kind need nothing further.
GRAMMAR = {
    "small": ["0", "1", "2", "-1", "3"],
    "seat": ["me", "0", "1", "2", "(me + 1) % s.players", "<number> % 3", "choose(s, me, 'who', s.seats)"],
    "number": [
        *("<small>", "a", "b", "s.n", "me", "s.turn", "s.players", "7", "s.rules.gift[me]", "roll(s)"),
        *("(<number> + <number>)", "(<number> - <number>)", "(<number> * <number>)", "(-<number>)", "(+<flag>)"),
        *("(<number> // (<number> or 2))", "(<number> % (<number> or -3))", "(<number> ** (<number> % 4))"),
        *("(<number> << <number> % 5)", "(<number> >> abs(<number>))", "(<number> & <number>)", "<flag>"),
        *("(<number> | <number>)", "(<number> ^ <number>)", "abs(<number>)", "(<huge> + <number>)", "(<huge> // 3)"),
        *("(<huge> * <number> % 11)", "round(<huge>)", "math.floor(<huge>)", "round(<fraction>)", "int(<fraction>)"),
        *("math.floor(<fraction>)", "math.ceil(<fraction>)", "len(<sized>)", "sum(<items>)", "len(<pile>)"),
        *("min(<number>, <number>)", "max(<number>, <number>, <flag>)", "max(<items>, default=<number>)"),
        *("min(<items>, key=lambda i: <inner>, default=-1)", "max(<number>, <number>, key=abs)", "max(<items>)"),
        *("(<list> + [0])[<small> % 2 - 1]", "<sized>[<small>]", "<sized>.count(<number>)", "xs.index(xs[-1])"),
        *("s.score[<seat>]", "s.dice[<number> % 3]", "s.cup[<seat>][-1]", "len(s.cup[<seat>])", "team_of(s, <seat>)"),
        *("(<maybe> or <number>)", "(<number> and <number>)", "(<number> if <test> else <number>)", "(a := <number>)"),
        *("WORTH[<word>]", "(<card>.rank if s.deck and c else 0)", "sum(k.rank for k in <cards>)", "PAIRS[1][me - 1]"),
        *("bump(s)", "bump(s, by=<number>)", "push(xs)", "push(number=<number>, numbers=ys)", "wrapped(<number>)"),
        *("choose(s, <seat>, 'pick', <list> + [0])", "choose(s, me, 'pick', range(1, 4), secret=<flag>)"),
        *("<pile>.draw_to(<pile>, <small>)", "s.board.cell(<small> % 2, <small> % 3)", "roll(s, 1 + a % 4)"),
    ],
    "early": [  # each reads something that a later part of it changes
        *("<changing>.count(bump(s) % 3)", "sum(<changing>[bump(s) % 2 :])", "<changing> == [bump(s), 2, 2]"),
        *("choose(s, me, 'late', <changing>, may_pass=bump(s))", "bump(s) in <changing>", "s.n < bump(s) < s.n + 1"),
        *("sorted(<changing>, reverse=bump(s))[0]", "max(<changing>, key=lambda i: i + bump(s))", "a + (a := b) + a"),
        *("sum(i * j for i, j in zip(<changing>, [bump(s), 1]))", "len(xs + [push(xs)])", "sum(xs[: push(xs)])"),
        *("len(s.table[: bump(s)])", "s.table.top in s.hand[bump(s) % 3]", "scaled(factor=bump(s), number=s.n)"),
    ],
    "changing": ["s.dice", "s.score", "list(s.dice)", "xs"],
    "operand": ["a", "-5", "(b - 9)", "<number>", "<number>", "(<huge>)"],
    "operator": ["+", "-", "*", "//", "%", "&", "|", "^", "<", "<=", ">", ">=", "==", "!="],
    "inner": ["i", "-i", "i % 2", "i * <small>", "abs(i - <number>)", "<number>", "(i if <test> else 0)"],
    "huge": ["2**53 + 1", "4611686018427387902", "(-4611686018427387901)", "3**33", "(1 << 31)", "(2**40 + b)"],
    "fraction": [
        *("x", "0.5", "2.5", "-1.5", "(a / 2)", "(<number> / (<number> or 4))", "(<fraction> + <number>)"),
        *("(<fraction> * <fraction>)", "(<number> - <fraction>)", "(<fraction> // 0.75)", "(<fraction> % -2)"),
        *("(abs(<fraction>) ** 0.5)", "(<fraction> ** <small>)", "(-<fraction>)", "max(<fraction>, <number>)"),
        *("half(<number>)", "(<number> if <test> else <fraction>)", "(<number> or <fraction>)", "(<huge> / 7)"),
    ],
    "maybe": [
        *("m", "s.board[1]", "s.leader", "s.board[<small> % 2, <small> % 3]", "s.marks[<number> % 4]", "<number>"),
        *("(None if <test> else <number>)", "choose(s, me, 'may', <items>, may_pass=True)"),
        *("max(<items>, default=None)", "choose_together(s, 'all', <sized>, may_pass=True)[<seat>]"),
        "choose_together(s, 'cups', s.cup)[me]",
    ],
    "flag": [
        *("True", "False", "s.flag", "(a < b)", "(<number> < <number>)", "(<number> == <number>)", "(not <test>)"),
        *("(<number> <= <number> != <number>)", "(<fraction> >= <number>)", "(<number> == <fraction>)"),
        *("(<maybe> is None)", "(<maybe> is not None)", "(<maybe> == <maybe>)", "(<maybe> in <sized>)"),
        *("(<number> not in <sized> != <sized>)", "(<word> == <word>)", "(<word> in ('red', ''))", "(<word> in WORTH)"),
        *("(<card> in <pile>)", "(<card> == <card>)", "(<card> in cs)", "(<pile> == <pile>)", "(<pile> == cs)"),
        *("(<list> == <list>)", "(s.dice == <list>)", "(<tuple> != s.cup[me])", "(s.score == <list>)", "bool(<maybe>)"),
        *("any(<items>)", "all(<inner> for i in <items>)", "(<flag> & <flag>)", "(<flag> is <flag>)"),
        *("(<flag> and <flag>)", "choose(s, <seat>, 'yes')", "s.board.has_line(<maybe>, <small>)"),
    ],
    "test": [
        *("a", "xs", "<flag>", "<flag>", "<number>", "<maybe>", "<list>", "<card>", "<word>", "<pile>", "<fraction>"),
        *("(<test> and <test>)", "(<test> or <test>)"),
    ],
    "word": [
        *("w", "'red'", "'blue'", "(s.trump or '')", "(<word> if <test> else <word>)", "(<word> and <word>)"),
        *("(c.suit if c else '')", "choose(s, me, 'suit', ('red', 'blue'))", "('' if s.rules.mood == 'calm' else w)"),
    ],
    "pile": [
        *("s.deck", "s.table", "s.hand[me]", "s.hand[<seat>]", "(<pile> if <test> else <pile>)"),
        "(s.table or s.deck)",
    ],
    "card": [
        *("c", "s.deck.top", "<pile>.top", "<pile>.random_card()", "choose(s, me, 'card', <cards>, may_pass=True)"),
        *("max(<cards>, key=lambda k: k.rank, default=None)", "(<card> or <card>)", "<pile>[<small> % 2 - 1]"),
    ],
    "cards": [
        *("cs", "s.table", "<pile>", "<pile>[<end>:<end>]", "reversed(<pile>)", "[k for k in <cards> if k.rare]"),
        *("(k for k in <cards> if k.rank > <number>)", "sorted(<cards>, key=lambda k: -k.rank, reverse=<flag>)"),
        *("choose_some(s, me, 'some', <cards>, most=<maybe>)", "[k for p in s.hand for k in p]"),
    ],
    "end": ["", "", "<small>", "None", "<maybe>"],
    "list": [
        *("xs", "ys", "[1, 1, 2]", "[a, b]", "[<number>, <number>, <number>]", "list(<items>)", "(<list> + <list>)"),
        *("(<list> * <small>)", "<list>[<end>:<end>]", "s.dice[<end>:<end>]", "sorted(<items>)", "list(STEPS)"),
        *("sorted(<items>, key=lambda i: <inner>, reverse=<flag>)", "[<inner> for i in <items>]"),
        *("[i for i in <items> if <inner> if <test>]", "[i + j for i in <sized> for j in range(i % 3) if <test>]"),
        *("[i * j for i, j in zip(<items>, <items>)]", "[i - j for i, j in enumerate(<items>)]", "[a for a in xs]"),
        *("(<list> or <list>)", "choose_some(s, me, 'many', <items>, most=2)", "[i + 0 for i in rivals(s, <seat>)]"),
    ],
    "tuple": ["t", "(1, 2)", "(<number>, <number>)", "tuple(<items>)", "(<tuple> + <tuple>)", "PRIMES[<end>:]"],
    "sized": [
        *("xs", "s.dice", "PRIMES", "STEPS", "<list>", "<list>", "<tuple>", "s.score", "s.cup[<seat>]", "s.seats"),
        *("range(<small>, <number> % 5)", "s.rules.gift", "s.board.empty()", "s.board.cells_with(<maybe>)"),
        *("s.board.neighbours(<number> % 6, diagonally=<flag>)", "starting_with(s, <seat>)"),
    ],
    "items": [
        *("xs", "ys", "<sized>", "<sized>", "<sized>", "reversed(<sized>)", "(<inner> for i in <items> if <test>)"),
        *("range(<number> % 6)", "range(<number> % 7, <small>, <small> or -2)", "below(s, <sized>)"),
        "(i + j for i in <sized> for j in PRIMES)",
    ],
    "statement": [
        *("a += 1", "note(s, b)", "s.n = a % 5", "a = <number>", "b = <number>", "a = b = <number>", "x = <number>"),
        *("x = <fraction>", "x += <fraction>", "m = <maybe>", "w = <word>", "c = <card>", "cs = list(<cards>)"),
        *("xs = <list>", "ys = xs", "t = <tuple>", "t += <tuple>", "a, b = b, <number>", "a, b = t = <number>, a"),
        *("a -= <number>", "b *= <number>", "a //= <number> or 3", "a |= <number>", "note(s, <maybe>)"),
        *("note(s, <number>)", "note(s, <flag>)", "xs += <sized>", "ys += [<number>]", "xs.append(<number>)"),
        *("if xs: xs.remove(xs[<small> % len(xs)])", "if len(ys) == 2: ys[1], ys[0] = ys", "xs[<small>] = <number>"),
        *("if ys: ys[<number> % len(ys)] += <number>", "a, b, xs[0] = <sized>", "(a, b), ys = PAIRS[me % 2], <list>"),
        *("s.n = <number> % 50", "s.n += <number> % 5", "s.flag = <number>", "s.trump = <word>", "s.leader = <seat>"),
        *("s.score[<seat>] += <number> % 9", "s.board[<number> % 6] = <maybe>", "s.marks[<small>] = <maybe>"),
        *("s.cup[<seat>][<small> % 2] += <number> % 2", "s.board[0, <number> % 3] = <number>", "s.dice.roll()"),
        *("s.dice.reroll(choose_some(s, me, 'again', s.dice))", "s.cup[<seat>].roll()", "<pile>.shuffle()"),
        *("if c := <card>: move(c, <pile>)", "if c: <pile>.put_under(c)", "<pile>.move_all_to(<pile>)"),
        *("if c := <pile>.draw(): <pile>.add(c)", "if c in s.table: s.table.remove(c)", "reveal(s, <cards>)"),
        *("deal(<pile>, s.hand, <small>)", "goes_next(s, <seat>)", "assert <test> or a or b or xs"),
        *("if <rare>: knock_out(s, <seat>)", "if <rare>: win(s, <seat>)", "if <rare>: tie(s)", "if <rare>: lose(s)"),
        *("if <rare>: finish(s, (<inner> for i in s.score))", "if <rare>: return", "if <rare>: raise KeyError"),
        *["note(s, <number>)", "note(s, <flag>)", "note(s, <flag>)", "for i in <items>: note(s, i)"] * 8,
        *["note(s, round(min(max(<fraction>, -9e3), 9e3) * 64))", "for k in <cards>: note(s, k.rank)"] * 3,
        *["note(s, <early>)", "note(s, <operand> <operator> <operand>)"] * 8,
        *["if <test>:<block>", "if <test>:<block>\nelif <test>:<block>\nelse:<block>"] * 3,
        *["for b in <items>:<body>", "for i in <items>:\n    note(s, i)<body>\nelse:<block>"] * 4,
        *["for c in <cards>:<body>", "for a, b in enumerate(<items>, <small>):<body>"] * 2,
        *("for a, b in zip(<items>, <items>):<body>", "for a, b in zip(xs, <sized>, strict=True):<body>"),
        *("for a, b in PAIRS:<body>", "for z in <pile>:\n    note(s, z.rank)\nfor z in xs:\n    note(s, z)"),
        *("for z in <sized>:\n    for z in s.marks: pass\n    note(s, z)", "for v in xs: pass\nnote(s, v)"),
        *["while <test> and roll(s) > 2:<body>", "while bump(s) % 4:<body>\nelse:<block>"] * 2,
        "match <maybe>:\n    case 0 | 1 if <test>:\n        a += 2\n    case None:\n        b = 5\n    case _:<deep>",
        "match <word>:\n    case 'red':<deep>\n    case 'blue' | '':<deep>",
    ],
    "rare": ["roll(s, 9) == 1", "<test> and roll(s, 4) == 1"],
}
# These go beyond numbers and lists. They have a table of their own, so that they make up a steady share of the rules.
EVERYDAY = {
    "number": [
        *("len(<set>)", "sum(<set>)", "max(<set>, default=0)", "len(<table>)", "<table>.get(<word>, <number>)"),
        *("d['red']", "<counts>[<number>]", "<counts>.total()", "d.setdefault(<word>, <number>)", "len(g[<word>])"),
        *("d.pop(<word>, 0)", "<road>.length", "q.pay(<number>)", "q.coins", "<bid>.worth", "<bid>[0]", "<pair>[0]"),
        *("<role>", "<role>.value", "<role>.doubled()", "next((<inner> for i in <items> if <test>), <number>)"),
        *("next(iter(<sized>))", "divmod(<number>, <number> or 2)[<small> % 2]", "len(<text>)", "<text>.count('e')"),
        *("(<list> + [1]).pop(<small> % 2 - 1)", "PRICES[<word>]", "SETTINGS['limit']", "ROADS.index(ROADS[me])"),
        *("sum(i * n for i, n in <counts>.items())", "max(<items>, key=lambda i: (i % 2, <inner>), default=0)"),
        *("[<pair>, o].count(<pair>)", "min(enumerate(xs + [0]), key=lambda p: p[1])[0]", "sum(i for i in <set> if i)"),
        *("max(<items>, key=lambda i: i / 3 - i % 2, default=1)", "(scaled if <test> else wrapped)(<number>)"),
    ],
    "maybe": ["<table>.get(<word>)", "next((i for i in <items> if <inner>), None)", "DEEDS.get(<role>, bump)(s, 2)"],
    "flag": [
        *("(<number> in <set>)", "(<set> <order> <set>)", "<set>.isdisjoint(<items>)", "<set>.issubset(<sized>)"),
        *("(<word> in <table>)", "(<table> == <table>)", "(<counts> != <counts>)", "(<road> <order> <road>)"),
        *("(<pair> <order> <pair>)", "(<list> <order> <list>)", "(<tuple> <order> <tuple>)", "(<bid> == <pair>)"),
        *("(<text> <order> <text>)", "('e' in <text>)", "(<text> in <text>)", "<text>.startswith(('r', 'B'))"),
        *("(<road> in {r, <road>})", "(<pair> in [o, (1, 'red')])", "(<role> is Role.SPY)", "(q == Purse(<number>))"),
        *("(Mood(s.rules.mood) == Mood.CALM)", "((r if <test> else None) == <road>)", "bool(<table>)", "(not <set>)"),
        *("(next((k for k in ROADS if k.length > <number>), None) is None)", "bool(xs if <test> else None)"),
    ],
    "word": ["<road>.suit", "<pair>[1]", "<bid>.suit", "SETTINGS['suit']", "max(<table>, key=len, default='')"],
    "text": [
        *("w", "Mood.WILD.value", "<word>", "(c.name if c else 'a b')", "<text>.upper()", "<text>[:2]", "<role>.name"),
        *("(<text>.split('e') + [''])[0]", "min(<text>, <text>)", "sorted({w, <text>})[-1]"),
    ],
    "order": ["<", "<=", ">", ">=", "==", "!="],
    "role": ["Role.SPY", "Role['KING']", "Role(1 + <number> % 2)", "list(Role)[<seat>]"],
    "road": [
        *("r", "ROADS[1]", "Road(<number>, <word>)", "<road>.longer(by=<small>)", "max(ROADS)", "sorted(ROADS)[me]"),
        "Road(suit=<word>, length=<number>)",
    ],
    "bid": ["Bid(a)", "Bid(2, w)", "Bid(<number>, suit=<word>)", "max([Bid(1), <bid>])"],
    "pair": ["o", "(1, 'red')", "(<number>, <word>)", "<bid>", "min(<pair>, <pair>)"],
    "set": [
        *("u", "set(LOW)", "{<number>, <number>}", "set(<items>)", "{<inner> for i in <items>}", "(<set> | LOW)"),
        *("(<set> & <set>)", "(<set> - <set>)", "(<set> ^ <set>)", "<set>.union(<items>)", "{*<set>, *<sized>}"),
        *("set()", "{i % 2 for i in <set>}", "<set>.copy()"),
    ],
    "table": [
        *("d", "dict(WORTH)", "{<word>: <number>, <word>: <number>}", "{k.suit: k.rank for k in <cards>}"),
        *("dict(zip(('red', 'blue'), <items>))", "dict.fromkeys([w, <word>], <number>)", "<table>.copy()", "{}"),
    ],
    "counts": [
        "e",
        "Counter(ys)",
        "Counter(<items>)",
        "Counter(k.rank for k in <cards>)",
        "<counts>.copy()",
        "(<counts> - e)",
        "(<counts> + Counter(ys))",
        "(e & <counts>)",
        "(<counts> | e)",
        "(+<counts>)",
        "(-<counts>)",
        "s.bag",
    ],
    "list": [
        *("sorted(<set>)", "[*<items>, <number>, *<sized>]", "<list>[::-1]", "<list>[::2]", "list(<counts>)"),
        *("[n for i, n in <counts>.most_common(<maybe>)]", "list(<counts>.elements())", "<list>.copy()"),
        *("[p[0] for p in sorted(zip(<items>, <items>), reverse=<flag>)]", "list(<table>.values())"),
    ],
    "statement": [
        *("u = <set>", "u.add(<number>)", "u.discard(<number>)", "u |= <set>", "u -= <set>", "u &= <set>"),
        *("if a in u: u.remove(a)", "u.update(<items>)", "d = <table>", "d[<word>] = <number>", "d.update(<table>)"),
        *("if w in d: del d[w]", "if w in d: d[w] += <number>", "e = <counts>", "e[<number>] -= 1", "del e[<number>]"),
        *("e.update(<items>)", "e.subtract(<counts>)", "g[<word>].append(<number>)", "r = <road>", "o = <pair>"),
        *("q.coins += <number>", "q = Purse(<number>, ys)", "q.spent += <sized>", "a, w = <pair>", "a, *ys = <list>"),
        *("*ys, b = <sized>", "xs.insert(<small>, <number>)", "xs.extend(<items>)", "xs.reverse()", "ys.clear()"),
        *("xs.sort(key=lambda i: <inner>, reverse=<flag>)", "if xs: del xs[<small> % len(xs)]", "d.clear()"),
        *("for w, b in <table>.items():<body>", "for w in <table>:<body>", "for i in Role: note(s, i)"),
        *("o = choose(s, me, 'pair', [<pair>, <pair>])", "r = choose(s, me, f'road {a + 0} of {w}', ROADS)"),
        *("s.table, s.hand[me] = s.hand[me], s.table", "s.hand = s.hand[1:] + s.hand[:1]"),
        "if pick := choose(s, me, 'both', [(k, <role>) for k in s.hand[me]], may_pass=True): c, a = pick",
        "if <rare>: finish(s, [(i % 2, <inner>) for i in s.score], because=<word>)",
        *("if deed := DEEDS.get(<role>): deed(s, <small>)", "s.board[t[0] % 2, 1] = s.board[PAIRS[0]]"),
    ],
}
# These use the State's collections, the sheet, and functions that call themselves.
KEPT = {
    "number": [
        *("len(s.queue)", "sum(s.queue)", "len(s.marked)", "s.bag[<number> % 3]", "s.bag.total()", "len(s.owner)"),
        *("sum(k.size for k in s.notes[<seat>])", "sum(len(k) for k in s.notes)", "(s.wounds[c] if c else 0)"),
        *("(s.best.worth if s.best else 0)", "(s.lead.rank if s.lead else 0)", "(s.role.doubled() if s.role else 0)"),
        *("descend(s, <number> % 7)", "s.cards['Ash'].rank", "sum(k.rank * n for k, n in <pile>.kinds().items())"),
        *("sum(i * j for i, j in combinations(<sized>[:4], 2))", "sum(j - i for i, j in pairwise(<items>))"),
        *("len(list(combinations(xs[:5], <small> % 4)))", "sum(i + j for i, j in product(PRIMES, <items>))"),
        *("Counter(k.suit for k in <cards>)[<word>]", "len({k.rank for k in <cards> if k.rank != <number>})"),
        *(
            "sum(cs.index(k) for k in {j.suit: j for j in <cards>}.values() if k in cs)",
            "sum([k.rank for k in s.deck])",
        ),
        *("round(64 * sum(k.weight for k in <cards>))", "getattr(s.cards['Birch'], 'rank' if <test> else 'rank')"),
        *("(<number>, *<pair>)[1]", "SCORING[<word>](s, <number>)", "replace(<road>, length=<number>).length"),
        *("Bid(a)._replace(suit=<word>).worth", "len(replace(q, coins=<number>).spent)"),
    ],
    "items": ["around(<number>)", "sorted(<set> - e.keys())", "sorted(e.keys() & <set>)"],
    "maybe": ["s.owner.get(<road>)", "s.role"],
    "flag": [
        *(
            "(<pair> in s.marked)",
            "(<road> in s.owner)",
            "(s.mood is Mood.WILD)",
            "(s.lead in s.table)",
            "bool(s.queue)",
        ),
        *("is_even(<number> % 9)", "(<counts> <order> <counts>)", "(s.best == <bid>)", "(<text> in s.cards)"),
    ],
    "list": [
        *("list(s.queue)", "s.queue[<end>:]", "[i for i, _ in sorted(s.marked)]", "list(s.wounds.values())"),
        "[k.rank for k in sorted(<cards>, key=lambda k: k.weight * <small>, reverse=<flag>)]",
    ],
    "statement": [
        *("s.queue.append(<number>)", "if s.queue: a = s.queue.pop(0)", "s.queue = list(<items>)", "ys = s.queue"),
        *("ys, s.queue = s.queue, [<number>]", "s.queue = <tuple>", "s.queue += <sized>", "s.marked.add(<pair>)"),
        *("s.marked.discard(<pair>)", "s.marked = {<pair>, o}", "s.marked = [o]", "s.bag[<number> % 3] += 1"),
        *("s.bag = Counter(<items>)", "s.bag -= <counts>", "e += s.bag", "e &= <counts>", "s.bag |= e"),
        *("s.owner[<road>] = <seat> if <test> else None", "s.owner.pop(<road>, None)", "s.owner = {r: me}"),
        *("s.notes[<seat>].append(<bid>)", "s.notes[0], s.notes[1] = s.notes[1], s.notes[0]", "s.notes[me].clear()"),
        *("if c: s.wounds[c] += <small>", "s.mood = Mood.WILD", "s.role = <role>", "s.lead = <card>", "s.best = <bid>"),
        *(
            "s.best = None",
            "if <rare>: tie(s, because=f'{a + 0} is level')",
            "record(s, 'early', <number> % 99)",
            "record(s, 'own', <flag>, seat=<seat>)",
        ),
        *(
            "say(s, f'{a + 0} for {w}')",
            "for r in s.owner:<body>",
            "for r in choose_some(s, me, 'roads', ROADS): a += r.length",
        ),
        *(
            "r = choose_together(s, 'road', ROADS)[0] or r",
            "o = choose_together(s, 'pair', [[o, <pair>]] * 3)[me] or o",
        ),
    ],
}
_SHARE_OF_EVERYDAY, _SHARE_OF_KEPT = 0.25, 0.12
_PLAIN = {"number": 10, "flag": 4, "fraction": 5, "statement": 3, "word": 4, "pile": 3, "list": 4, "huge": 6}
_NEVER_PLAIN = ("small", "operator", "early", "changing", "seat", "order")
_INDENTS = {"block": 4, "body": 4, "deep": 8}


def _expanded(luck, kind, depth):
    if kind in _INDENTS:
        lines = [_expanded(luck, "statement", depth) for _ in range(luck.randint(1, 3))]
        if kind == "body" and luck.random() < 0.3:
            leaving = f"if {_expanded(luck, 'test', 1)}: {luck.choice(['break', 'continue'])}"
            lines.insert(luck.randrange(len(lines) + 1), leaving)
        return "\n" + textwrap.indent("\n".join(lines), " " * _INDENTS[kind])
    is_plain = depth <= 0 or (kind != "statement" and luck.random() < 0.2)
    is_everyday = kind in EVERYDAY and not is_plain and luck.random() < _SHARE_OF_EVERYDAY
    forms = EVERYDAY[kind] if is_everyday or kind not in GRAMMAR else GRAMMAR[kind]
    if kind in KEPT and not is_plain and luck.random() < _SHARE_OF_KEPT:
        forms = KEPT[kind]
    if is_plain and kind not in _NEVER_PLAIN:
        forms = forms[: _PLAIN.get(kind, 2)]
    first, *parts = re.split(r"<([a-z]+)>", luck.choice(forms))
    inner = [_expanded(luck, name, depth - 1) + after for name, after in zip(parts[::2], parts[1::2], strict=True)]
    return first + "".join(inner)


def random_rule(seed):
    """The body of a function of `s` and `me`."""
    luck = random.Random(seed)
    statements = [_expanded(luck, "statement", luck.randint(2, 4)) for _ in range(luck.randint(3, 7))]
    return OPENING + "\n".join(statements) + CLOSING


def _draft(bodies):
    """A game in which the option `rule` picks one of the bodies, counted from 1."""
    numbered = list(enumerate(bodies, start=1))
    functions = [f"def rule_{number}(s, me):{textwrap.indent(body, '    ')}" for number, body in numbered]
    calls = "\n    ".join(f"if s.rules.rule == {number}: rule_{number}(s, me)" for number, _ in numbered)
    Path("random.csv").write_text(SHEET)
    Path("random_game.py").write_text(FRAME.format(functions="\n".join(functions), calls=calls))
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return import_file(Path("random_game.py")).module.game


def why_not_compiled(body):
    written = _draft([body]).written
    figures = figures_in({"random_game.py": body}, 3)
    rules = AsPython(Layout(written.fields, written.options, written.sheets, 3, figures), written.set_up, written.turn)
    return " ".join(map(str, translate(rules, written.sheets.deck).problems))


class _Translated(RandomPlay):
    def __init__(self, game, play, *arguments):
        super().__init__(*arguments)
        self._game, self._play, self._row, self._stop = game, play, np.zeros(1, game.row_type), stop_flag()
        self.core.session.prepared, self.core.session.stop = True, address_of(self._stop)

    def _play_turn(self):
        core, start, luck = self.core, self.saved(), self.luck.getstate()
        core.session.turn_limit = core.visible.turn + core.is_set_up
        with contextlib.suppress(ValueError):  # which is how it fails when it is not compiled
            if self._play(self.memory, 0, self._row) != FAILED:
                return not core.ending
        self.restore(start)
        self.luck.setstate(luck)
        self._game.generated.retrace(core, self._row[0])
        raise ValueError("the translated rules failed")


def _trace(play, games):
    """Yield the checksum after each turn, or "failed" for one that raises. It stops at a limit of compiled games."""
    with play:
        for _ in range(games):
            play.new_game()
            try:
                while play.take_turn():
                    yield play.checksum
            except PastALimit:
                return
            except PlaytestError:  # playtest's own fault
                raise
            except Exception:
                yield "failed"
                return
            yield play.checksum


def _audit_without_compiling(rules, game, *rest):
    return audit(rules, None, *rest)


def differences(bodies, *, compiled, games=3):
    """The bodies that play otherwise once translated, and the number of turns that were compared."""
    with (
        mock.patch("playtest.simulator.tabletop.assembly.audit", _audit_without_compiling),
        warnings.catch_warnings(action="ignore", category=PlaytestWarning),
    ):
        game = _draft(bodies).declare("random_game.py", {})
    kernel, wrong, turns = kernel_of(game), [], 0
    for number, body in enumerate(bodies, start=1):
        rules = load_rules(game, rule=number)
        configure = partial(game.configure.settings.write, values=rules.values, deck=rules.deck)
        arguments = game.configure.as_python, configure, rules.players
        translated = _Translated(game, kernel if compiled else kernel.in_python, *arguments)
        pairs = list(zip(_trace(RandomPlay(*arguments), games), _trace(translated, games), strict=False))
        turns += len(pairs)
        if any(pythons != ours for pythons, ours in pairs):
            wrong.append(f"{body}# Python's checksums and the translation's: {pairs}")
    return wrong, turns


def compiling_rules(seeds):
    """The random rules from these seeds, less the few that are refused or are not Python."""
    bodies = []
    for body in map(random_rule, seeds):
        with contextlib.suppress(InputError):
            if not why_not_compiled(body):
                bodies.append(body)
    return bodies
