"""What a plan is made of, and the gauges that its conditions can read in a game."""

from dataclasses import dataclass

from playtest.simulator.model.records import MEMORY_CELLS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import layout_of
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import MAX_GAUGES
from playtest.simulator.tabletop.running.gauges import Reads

MAX_LINES = MEMORY_CELLS
"""Each line counts what it has taken in a cell of the bot's memory."""
_FEW_KINDS, _A_SUPPLY = 24, 4


@dataclass(frozen=True)
class Gauge:
    name: str
    """This is what a player aid calls it."""
    reads: int
    place: int = 0
    start: int = 0
    stride: int = 0

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        return self.reads, self.place, self.start, self.stride


@dataclass(frozen=True)
class Preference:
    """This is one option of a question, or else whichever option is highest or lowest by some measure."""

    question: str
    question_code: int
    label: str
    code: int = 0
    measure: Gauge | None = None
    sign: int = 1
    """It is 1 for the highest, and -1 for the lowest."""


@dataclass(frozen=True)
class Condition:
    gauge: Gauge
    bound: int
    sign: int
    """It is 1 if the reading must be the bound or more, and -1 if it must be the bound or less."""


@dataclass(frozen=True)
class Line:
    preference: Preference
    most: int = 0
    """Unless this is 0, the line applies only until the option has been taken so many times."""
    condition: Condition | None = None

    @property
    def complexity(self) -> int:
        return 1 + bool(self.most) + bool(self.condition)


@dataclass(frozen=True)
class Plan:
    """The first line that applies gives the answer. If none does, the player passes, or else picks at random."""

    lines: tuple[Line, ...]
    without: int = 0
    """The option with this code is taken only if there is no other."""

    @property
    def complexity(self) -> int:
        return sum(line.complexity for line in self.lines)


def _columns(rules: Rules) -> dict[str, tuple[int, int]]:
    """Return where the cells of each column of whole numbers start, and the stride between them."""
    layout = layout_of(rules.game)
    names = [column.name for column in layout.columns.own if column.holds in (Sort.NUMBER, Sort.FLAG)]
    return {name: (layout.offset("visible", "cards", name), len(layout.card_columns)) for name in names}


def measures_of(rules: Rules) -> list[Gauge]:
    """List the measures by which options can be ranked."""
    cells = [Gauge(name, Reads.OPTIONS_CELL.value, 0, *place) for name, place in _columns(rules).items()]
    return [Gauge("number", Reads.OPTIONS_NUMBER.value), *cells]


def _field_gauges(rules: Rules) -> list[Gauge]:
    gauges = []
    for field in layout_of(rules.game).numbers:
        shape = field.shape
        if shape.is_single and shape.holds in (Sort.NUMBER, Sort.FLAG) and shape.sight != Sight.HIDDEN:
            gauges.append(
                Gauge(f"{'your ' if shape.per_seat else ''}'{field.label}'", Reads.OWN_FIELD.value, field.place)
            )
            if shape.per_seat and shape.sight == Sight.PUBLIC and not rules.game.objective.is_cooperative:
                gauges.append(Gauge(f"the highest '{field.label}' of a rival", Reads.RIVALS_FIELD.value, field.place))
    return gauges


def gauges_of(rules: Rules) -> list[Gauge]:
    """List what a condition may read, with the simplest first. If there are too many, the last are left out."""
    layout, sizes, tops, supplies = layout_of(rules.game), [], [], []
    for field in (field for field in layout.fields if field.shape.is_pile):
        pile = f"{'your' if field.shape.per_seat else 'the'} {field.label}"
        sizes.append(Gauge(f"the number of cards in {pile}", Reads.PILE_SIZE.value, field.place))
        for name, cells in _columns(rules).items() if field.shape.sight != Sight.HIDDEN else ():
            tops.append(Gauge(f"the {name} of the latest card in {pile}", Reads.TOP_CARD.value, field.place, *cells))
    for kind, card in enumerate(rules.deck if len(rules.deck) <= _FEW_KINDS else ()):
        start = layout.starting_pile(card)
        if card.copies >= _A_SUPPLY and start.shape.sight == Sight.PUBLIC and not start.shape.per_seat:
            supplies.append(Gauge(f"the number of {card.name} left", Reads.COPIES_LEFT.value, kind, start.place))
    # Nobody counts a whole supply, and which of its cards came last to a pile says nothing.
    sizes = [each for each in sizes if all(each.place != supply.start for supply in supplies)]
    return [Gauge("the turn", Reads.TURN.value), *_field_gauges(rules), *(supplies or tops), *sizes][:MAX_GAUGES]
