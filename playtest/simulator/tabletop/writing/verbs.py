"""Every word of the kit, declared once. Its Python form and its compiled form both follow from what is written here.

A declaration names the function in `running` that does the work. That takes the same arguments in the same order, each
turned into whole numbers as its role says.
"""

# mypy: disable-error-code="empty-body"

import functools
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

from playtest.simulator.tabletop.running import choices, endings, figures, numbers, piles, turns
from playtest.simulator.tabletop.writing.annotations import Seat
from playtest.simulator.tabletop.writing.calling import call
from playtest.simulator.tabletop.writing.objects import Board, Card, DicePool, ForEachSeat, Pile, State
from playtest.simulator.tabletop.writing.roles import Does, Gives, Takes, Verb

Declaration = TypeVar("Declaration", bound=Callable[..., Any])
VERBS: dict[Callable[..., Any], Verb] = {}
"""This leads from each function or method that the rules can call to its declaration."""

TheState = Annotated[State, Takes.STATE]
Whole = Annotated[int, Takes.WHOLE]
WholeOrNone = Annotated[int | None, Takes.WHOLE_OR_NONE]
Flag = Annotated[bool, Takes.FLAG]
Words = Annotated[str, Takes.WORDS]
Options = Annotated[Any, Takes.OPTIONS]
ACard = Annotated[Card, Takes.CARD]
APile = Annotated[Pile, Takes.PILE]
SomeDice = Annotated[DicePool, Takes.ROW]
AGrid = Annotated[Board, Takes.ROW]
GridShape = Annotated[Board, Takes.GRID_SHAPE]
Contents = Annotated[Any, Takes.CELL_CONTENTS]
Number = Annotated[int, Gives.NUMBER]
Seats = Annotated[list[Seat], Gives.SEATS]
Cells = Annotated[list[int], Gives.CELLS]
CardOrNone = Annotated[Card | None, Gives.CARD_OR_NONE]
YES_OR_NO = (True, False)


def verb(
    function: Callable[..., Any], does: Does = Does.CHANGES, of: type | None = None
) -> Callable[[Declaration], Declaration]:
    """Make a word from its declaration. It is a method if it is `of` a class."""

    def declare(declaration: Declaration) -> Declaration:
        declared = Verb(declaration, function, does)

        @functools.wraps(declaration)
        def as_python(*by_position: Any, **by_name: Any) -> Any:
            return call(declared, by_position, by_name)

        VERBS[as_python] = declared
        if of:
            setattr(of, declaration.__name__, as_python)
        return cast(Declaration, as_python)

    return declare


# Choices and turns


@verb(choices.choose, Does.SHOWS)
def choose(
    s: TheState,
    seat: Whole,
    question: Words,
    options: Options = YES_OR_NO,
    may_pass: Flag = False,
    secret: Flag = False,
) -> Annotated[Any, Gives.OPTION]:
    """Ask a player a question, and return the option that they pick, or None if they pass."""


@verb(choices.choose_some, Does.SHOWS)
def choose_some(
    s: TheState, seat: Whole, question: Words, options: Options, most: WholeOrNone = None, secret: Flag = False
) -> Annotated[list[Any], Gives.OPTIONS]:
    """Let a player pick any number of the options, one at a time, and return those that they pick."""


@verb(choices.choose_together, Does.SHOWS)
def choose_together(
    s: TheState, question: Words, options: Annotated[Any, Takes.OPTIONS_BY_SEAT] = YES_OR_NO, may_pass: Flag = False
) -> Annotated[list[Any], Gives.OPTION_BY_SEAT]:
    """Ask every seat at once, and return each one's pick, which no other sees until all have chosen.

    The options are either one list for all, or a list for each seat.
    """


@verb(choices.say)
def say(s: TheState, words: Words) -> None:
    """Add a few words to a replay, which everyone at the table hears. Bots do not."""


@verb(choices.roll)
def roll(s: TheState, sides: Whole = 6) -> Number:
    """Roll one die in everyone's sight, and return its face."""


@verb(turns.rivals, Does.READS)
def rivals(s: TheState, seat: Whole) -> Seats:
    """List the seats of other teams that are still in, in the order of play."""


@verb(turns.starting_with, Does.READS)
def starting_with(s: TheState, seat: Whole) -> Seats:
    """List the seats that are still in, in the order of play from this one."""


@verb(turns.team_number, Does.READS)
def team_of(s: TheState, seat: Whole) -> Number:
    """Return a seat's team. Teams count from 0, in the order in which they first sit."""


@verb(turns.goes_next)
def goes_next(s: TheState, seat: Whole) -> None:
    """Give the next turn to this seat."""


@verb(endings.knock_out)
def knock_out(s: TheState, seat: Whole) -> None:
    """Put a seat out, so that it takes no more turns.

    If one player or team is left when this turn ends, they win. A game for payouts goes on until `finish`.
    """


# Endings and figures


@verb(endings.finish, Does.SHOWS)
def finish(s: TheState, scores: Annotated[Any, Takes.SCORES], because: Words = "") -> None:
    """End the game: the highest score wins, and equal ones share the win. A score may be a tuple, to break ties."""


@verb(endings.win, Does.SHOWS)
def win(s: TheState, seat: WholeOrNone = None, because: Words = "") -> None:
    """End the game: this seat's team wins. A co-operative game needs no seat."""


@verb(endings.lose, Does.SHOWS)
def lose(s: TheState, because: Words = "") -> None:
    """End the game: everyone loses."""


@verb(endings.tie, Does.SHOWS)
def tie(s: TheState, because: Words = "") -> None:
    """End the game in a draw."""


@verb(figures.record)
def record(s: TheState, name: Annotated[str, Takes.FIGURE], value: Whole, seat: WholeOrNone = None) -> None:
    """Keep a number of your own about this game or one of its seats, as a column of the results."""


# Cards and piles


@verb(turns.deal)
def deal(
    pile: APile,
    hands: Annotated[ForEachSeat, Takes.PILE_FOR_EACH_SEAT],
    count: Annotated[Any, Takes.NUMBER_OR_NUMBERS],
) -> None:
    """Deal `count` cards to each seat. If `count` is a list, each seat gets its own number from it."""


@verb(piles.move)
def move(card: ACard, pile: APile) -> None:
    """Move a card from wherever it is to the top of a pile."""


@verb(turns.reveal_all)
def reveal(s: TheState, cards: Annotated[Any, Takes.CARD_OR_CARDS], to: WholeOrNone = None) -> None:
    """Show a card, a pile or a list of cards to one seat, or to everyone."""


@verb(piles.add, of=Pile)
def add(self: APile, card: ACard) -> None:
    """Put a card that was drawn or removed on top of this pile."""


@verb(piles.put_under, of=Pile)
def put_under(self: APile, card: ACard) -> None:
    """Move a card from wherever it is to the bottom of this pile."""


@verb(piles.remove, of=Pile)
def remove(self: APile, card: ACard) -> None:
    """Take a card of this pile out of play."""


@verb(piles.draw, of=Pile)
def draw(self: APile) -> CardOrNone:
    """Turn the top card up for all to see, and return it."""


@verb(piles.draw_to, of=Pile)
def draw_to(self: APile, pile: APile, count: Whole = 1) -> Number:
    """Move cards from the top of this pile to another, and return how many there were to draw."""


@verb(piles.move_all, of=Pile)
def move_all_to(self: APile, pile: APile) -> None:
    """Put the whole of this pile on top of another."""


@verb(piles.shuffle, of=Pile)
def shuffle(self: APile) -> None:
    """Put this pile in a random order."""


@verb(piles.random_card, of=Pile)
def random_card(self: APile) -> CardOrNone:
    """Return any one of this pile's cards, which stays where it is."""


@verb(piles.kinds_in, Does.READS, of=Pile)
def kinds(self: APile) -> Annotated[dict[Card, int], Gives.COUNT_BY_CARD]:
    """Return a dictionary from one copy of each kind of card in this pile to the number of its copies there."""


# Dice and grids


class _DiceWords:
    """The method `roll` needs a namespace of its own, since there is a function of that name."""

    @verb(numbers.roll_all, of=DicePool)
    def roll(self: SomeDice) -> None:  # type: ignore[misc]
        """Roll all of these dice."""


@verb(numbers.reroll, of=DicePool)
def reroll(self: SomeDice, faces: Annotated[Any, Takes.NUMBERS]) -> None:
    """Roll again one die that shows each of these faces."""


@verb(numbers.cell_at, Does.READS, of=Board)
def cell(self: GridShape, row: Whole, column: Whole) -> Annotated[int, Gives.CELL]:
    """Return the number of a cell."""


@verb(numbers.cells_with, Does.READS, of=Board)
def cells_with(self: AGrid, value: Contents) -> Cells:
    """List the cells that hold this value."""


@verb(numbers.empty_cells, Does.READS, of=Board)
def empty(self: AGrid) -> Cells:
    """List the cells that hold None."""


@verb(numbers.neighbours, Does.READS, of=Board)
def neighbours(self: GridShape, cell: Whole, diagonally: Flag = False) -> Cells:
    """List the cells beside this one."""


@verb(numbers.has_line, Does.READS, of=Board)
def has_line(self: AGrid, value: Contents, length: Whole) -> Annotated[bool, Gives.FLAG]:
    """Say whether so many cells in a row hold this value: across, down or diagonally."""
