"""Finding the short decision list that agrees most with some examples of play.

It adds the best line at the best place, again and again, and after each lets every line be replaced by a better one.
All sums are of small whole numbers, so they are the same on any machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import layout_of
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.gauges import Reads
from playtest.strategies.tabletop.known_options import OfferedOption
from playtest.strategies.tabletop.plans.examples import Examples
from playtest.strategies.tabletop.plans.lines import Condition, Gauge, Line, Plan, Preference, measures_of

MOST_QUESTIONS, MOST_LINES_A_QUESTION = 4, 8
MOST_COUNTED = 4
_MOST_NAMED_OPTIONS, _MOST_EXAMPLES, _BOUNDS_A_GAUGE = 40, 6000, 14
_LINES_PRICE, _CONDITIONS_PRICE, _COUNTS_PRICE = 0.01, 0.012, 0.006
_RANKINGS_PRICE = 0.06  # on top, since an option's name is easier to follow
"""Each must make the plan agree with this much more of a question's examples."""


def _value(option: OfferedOption, measure: Gauge, rules: Rules) -> int:
    """Do in Python what `value_of_option` does in a game."""
    wanted = Sort.CARD if measure.reads == Reads.OPTIONS_CELL else Sort.NUMBER
    value = next((value for sort, value in option.parts if sort == wanted and value != NONE), NONE)
    if value == NONE or wanted == Sort.NUMBER:
        return value
    return int(layout_of(rules.game).columns.cells_of(rules.deck[value])[measure.name])


@dataclass(frozen=True)
class _Scored:
    """This says, for each example, whether a preference finds anything on offer and whether that is what was taken."""

    preference: Preference
    applies: np.ndarray
    agrees: np.ndarray
    taken_before: np.ndarray | None = None


def _named(examples: Examples, position: int) -> _Scored:
    option = examples.options[position]
    preference = Preference(option.question, option.question_code, option.label, option.code)
    return _Scored(
        preference, examples.offered[:, position], examples.taken == position, examples.taken_before(position)
    )


def _ranked(examples: Examples, positions: np.ndarray, rules: Rules) -> list[_Scored]:
    """Score the highest and the lowest by each measure in which the options differ. A tie agrees only by chance."""
    first, scored = examples.options[positions[0]], []
    for measure in measures_of(rules) if len(positions) > 2 else ():
        values = np.array([_value(option, measure, rules) for option in examples.options])
        if len(set(values[positions].tolist()) - {NONE}) < 2:
            continue
        offered = examples.offered & (values != NONE)
        for sign, word in ((1, "highest"), (-1, "lowest")):
            scores = np.where(offered, sign * values, NONE)
            is_best = offered & (scores == scores.max(axis=1, keepdims=True))
            turn_to_agree = np.arange(len(scores)) % is_best.sum(axis=1).clip(1) == 0
            agrees = is_best[np.arange(len(scores)), examples.taken] & turn_to_agree
            label = (
                f"the {word} number"
                if measure.reads == Reads.OPTIONS_NUMBER
                else f"the card with the {word} number for '{measure.name}'"
            )
            preference = Preference(first.question, first.question_code, label, 0, measure, sign)
            scored.append(_Scored(preference, offered.any(axis=1), agrees))
    return scored


def _conditions(examples: Examples) -> dict[Condition, np.ndarray]:
    conditions = {}
    for gauge, readings in zip(examples.gauges, examples.readings.T, strict=True):
        known = np.sort(readings[readings != NONE])
        steps = known[np.arange(1, _BOUNDS_A_GAUGE) * len(known) // _BOUNDS_A_GAUGE] if len(known) else known
        values = np.unique(known)
        for bound in np.unique(steps if len(values) > _BOUNDS_A_GAUGE else values).tolist():
            if bound > known[0]:
                conditions[Condition(gauge, bound, 1)] = readings >= bound
                conditions[Condition(gauge, bound - 1, -1)] = (readings < bound) & (readings != NONE)
    return conditions


class Question:
    """This holds one question's examples, and the lines that could answer it."""

    def __init__(self, examples: Examples, positions: np.ndarray, rules: Rules) -> None:
        self._count = len(examples.taken)
        most_taken = sorted(positions.tolist(), key=lambda each: -np.count_nonzero(examples.taken == each))
        self._scored = [_named(examples, each) for each in most_taken[:_MOST_NAMED_OPTIONS]]
        self._scored += _ranked(examples, positions, rules)
        self._by_preference = {each.preference: each for each in self._scored}
        self._conditions = _conditions(examples)
        self._holds = np.array([np.ones(self._count, bool), *self._conditions.values()], "f4").T
        passes = [each for each in positions.tolist() if not examples.options[each].parts]
        may_pass = examples.offered[:, passes].any(axis=1)
        by_chance = np.arange(self._count) % examples.offered.sum(axis=1).clip(1) == 0
        self._agrees_by_default = np.where(may_pass, np.isin(examples.taken, passes), by_chance)

    @property
    def preferences(self) -> list[Preference]:
        return list(self._by_preference)

    @property
    def conditions(self) -> list[Condition]:
        return list(self._conditions)

    def _covered_by(self, line: Line) -> np.ndarray:
        scored = self._by_preference[line.preference]
        covered = scored.applies & self._conditions[line.condition] if line.condition else scored.applies
        return covered & (scored.taken_before < line.most) if scored.taken_before is not None and line.most else covered

    def _outcome(self, lines: Sequence[Line]) -> tuple[np.ndarray, np.ndarray]:
        """Return the position of the line that settles each example, and whether the plan then agrees with it."""
        settled_by, agrees = np.full(self._count, len(lines)), self._agrees_by_default.copy()
        for position, line in reversed(list(enumerate(lines))):
            covered = self._covered_by(line)
            settled_by[covered], agrees[covered] = position, self._by_preference[line.preference].agrees[covered]
        return settled_by, agrees

    def _with_best_line(self, lines: list[Line]) -> list[Line]:
        """Return the lines with one more, or as they are if none is worth its price."""
        (settled_by, agrees), best, best_gain = self._outcome(lines), lines, 0.0
        changes = np.array([(each.agrees * 1 - agrees) * each.applies for each in self._scored], "f4")
        is_ranking = np.array([[bool(each.preference.measure)] for each in self._scored])
        has_condition = np.arange(self._holds.shape[1]) > 0
        prices = self._count * (_LINES_PRICE + _CONDITIONS_PRICE * has_condition + _RANKINGS_PRICE * is_ranking)
        gains = np.zeros((len(self._scored), self._holds.shape[1]))
        for position in range(len(lines), -1, -1):
            own, reaching = settled_by == position, settled_by >= position
            gains += changes[:, own] @ self._holds[own]
            row, column = np.unravel_index(int((gains - prices).argmax()), gains.shape)
            line = Line(self._scored[row].preference, 0, self.conditions[column - 1] if column else None)
            options = [(gains[row, column] - prices[row, column], line)]
            for change, scored in zip(changes, self._scored, strict=True):
                if scored.taken_before is not None:
                    counts = scored.taken_before[reaching].clip(max=MOST_COUNTED)
                    by_most = np.bincount(counts, change[reaching], MOST_COUNTED + 1).cumsum()[:MOST_COUNTED]
                    gain = by_most.max() - self._count * (_LINES_PRICE + _COUNTS_PRICE)
                    options.append((gain, Line(scored.preference, 1 + int(by_most.argmax()))))
            gain, line = max(options, key=lambda each: each[0])
            if gain > best_gain:
                best, best_gain = [*lines[:position], line, *lines[position:]], gain
        return best

    def imitation(self) -> list[Line]:
        lines: list[Line] = []
        for _ in range(2 * MOST_LINES_A_QUESTION):
            before = lines
            if len(lines) < MOST_LINES_A_QUESTION:
                lines = self._with_best_line(lines)
            for line in list(lines):
                if line in lines:
                    lines = self._with_best_line([each for each in lines if each != line])
            if lines == before:
                break
        return lines


def questions_in(examples: Examples, rules: Rules, without: int) -> list[Question]:
    """List the questions that are asked most. The option with the code `without` is left out, as if never offered."""
    codes, questions = (
        np.array([getattr(each, name) for each in examples.options], "i8") for name in ("code", "question_code")
    )
    examples = examples.only(codes[examples.taken] != without)
    examples.offered[:, codes == without] = False
    asked, counts = np.unique(questions[examples.taken], return_counts=True)
    found = []
    for question in asked[np.argsort(-counts, kind="stable")][:MOST_QUESTIONS]:
        own = examples.only(np.flatnonzero(questions[examples.taken] == question)[:_MOST_EXAMPLES])
        found.append(Question(own, np.flatnonzero((questions == question) & (codes != without)), rules))
    return found


def imitation_of(questions: Sequence[Question], without: int = 0) -> Plan:
    return Plan(tuple(line for question in questions for line in question.imitation()), without)
