"""Examples of a bot's choices, each with what was on offer and what the gauges read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.simulator.batch.runner import Runner, Stretch, nominal_seconds
from playtest.simulator.batch.task import Reducer, Tally, Task
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.engine.session import tested_seat
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.model.choices import NOT_FOLLOWED, position_of, trial_following
from playtest.simulator.model.records import MAX_OPTIONS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import CORE, MAX_GAUGES
from playtest.simulator.tabletop.running.gauges import reading
from playtest.simulator.tabletop.running.offered import option_code
from playtest.simulator.tabletop.work import work_of
from playtest.strategies.tabletop.known_options import OPTION_WATCHER, OfferedOption, count_options, options_in
from playtest.strategies.tabletop.plans.lines import Gauge, gauges_of

_MOST_IN_A_GAME, _WANTED, _SURVEYED_GAMES, _FEWEST_GAMES = 400, 12_000, 200, 8
_MASKS, _MASK_BITS = MAX_OPTIONS // 32, 32
_EXAMPLE = record_type(game="i8", taken="i8", offered=("i8", _MASKS), readings=("i8", MAX_GAUGES))
_WORDS = _EXAMPLE.itemsize // 8


@compiled
def _note_example(core: Record, notes: Record, decision: int, answer: int) -> int:
    trial = core.intervention.choices
    taken = position_of(trial, option_code(core, answer))
    if core.visible.seat != tested_seat(core.session) or notes.count == _MOST_IN_A_GAME or taken == NOT_FOLLOWED:
        return answer
    example = notes.examples[notes.count]
    example.game, example.taken, notes.count = core.session.game, taken, notes.count + 1
    for choice in range(core.offered_count):
        position = position_of(trial, option_code(core, choice))
        if position != NOT_FOLLOWED:
            example.offered[position // _MASK_BITS] |= 1 << position % _MASK_BITS
    for index in range(core.intervention.gauge_count):
        example.readings[index] = reading(core, core.intervention.gauges[index])
    return answer


_WATCHER = Entry(_note_example, CORE, record_type(count="i8", examples=(_EXAMPLE, _MOST_IN_A_GAME)), int, int)


def _keep_examples(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    notes = rows[0]["notes"]
    return {
        "rows": notes["examples"][np.arange(_MOST_IN_A_GAME) < notes["count"][:, None]].view("i8").reshape(-1, _WORDS)
    }


@dataclass(frozen=True)
class Examples:
    """Each array has a line for each choice, in the order in which they were made."""

    options: Sequence[OfferedOption]
    gauges: Sequence[Gauge]
    games: np.ndarray
    taken: np.ndarray
    """This has the position among the options of the one that was taken."""
    offered: np.ndarray
    """This has a column for each option."""
    readings: np.ndarray
    """This has a column for each gauge."""

    def only(self, kept: np.ndarray) -> "Examples":
        arrays = (each[kept] for each in (self.games, self.taken, self.offered, self.readings))
        return Examples(self.options, self.gauges, *arrays)

    def taken_before(self, option: int) -> np.ndarray:
        """Count, for each choice, the times that an option was taken earlier in that game."""
        totals = np.cumsum(self.taken == option) - (self.taken == option)
        return np.asarray(totals - totals[np.searchsorted(self.games, self.games)])


def _rows_of(job: Job, reduce: Reducer, games: int, runner: Runner) -> np.ndarray:
    chunks = runner.chunks([Stretch(Task((job,), reduce), 0, games)], [0])
    return np.concatenate([tally["rows"] for _, tally in chunks])


def examples_of(teacher: Player, rules: Rules, seed: int, seconds: float, runner: Runner) -> Examples:
    """Watch a bot play itself, for at most so many seconds of one core."""
    players, gauges = (teacher,) * rules.players, gauges_of(rules)
    fitting = max(int(seconds / nominal_seconds(Job(rules, players, seed))), _FEWEST_GAMES)
    survey = Job(rules, players, seed, watcher=OPTION_WATCHER)
    found = options_in({"rows": _rows_of(survey, count_options, min(fitting, _SURVEYED_GAMES), runner)}, rules)
    options = sorted(found[:MAX_OPTIONS], key=lambda each: each.code)
    numbers = [each.numbers for each in gauges] + [(0, 0, 0, 0)] * (MAX_GAUGES - len(gauges))
    intervention = {
        "choices": trial_following([each.code for each in options]),
        "gauge_count": len(gauges),
        "gauges": numbers,
    }
    games = min(fitting, 1 + int(_WANTED * rules.players / max(work_of(rules).asks, rules.players)), _WANTED // 4)
    rows = _rows_of(
        Job(rules, players, seed, watcher=_WATCHER, intervention=intervention), _keep_examples, games, runner
    )
    examples, positions = np.ascontiguousarray(rows).view(_EXAMPLE)[:, 0], np.arange(len(options))
    offered = examples["offered"][:, positions // _MASK_BITS] >> positions % _MASK_BITS & 1
    return Examples(
        options, gauges, examples["game"], examples["taken"], offered > 0, examples["readings"][:, : len(gauges)]
    )
