"""Improving a plan by play. Small changes race on the same deals, and the best must then win on fresh ones."""

import dataclasses
import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from playtest.simulator.batch.line_ups import one_against_copies
from playtest.simulator.batch.runner import Runner, Stretch, nominal_seconds
from playtest.simulator.batch.task import Tally, Task
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.tabletop.plans.following import PLAN, following
from playtest.strategies.tabletop.plans.imitation import MOST_COUNTED, MOST_LINES_A_QUESTION, Question
from playtest.strategies.tabletop.plans.lines import Line, Plan

_FIELD, _FINALISTS = 24, 4
_USUAL_DEALS, _FEWEST_DEALS, _MOST_RACES, _FEWEST_RACES = 200, 4, 12, 2
_FINALS_LENGTH = 5  # times the heat's
_PARTS = 1024
_CLEAR_LEAD, _CLEAR_LOSS = 1.5, -0.25  # standard errors: a change must lead, and a simpler plan must only not lose


def _changed_lines(line: Line, question: Question, luck: random.Random) -> Iterator[Line]:
    for most in (line.most - 1, line.most + 1) if line.most else (1, 2, 3):
        if line.preference.code and 0 <= most <= MOST_COUNTED + 1:
            yield dataclasses.replace(line, most=most)
    if line.condition:
        yield dataclasses.replace(line, condition=None)
        for step in (-1, 1):
            bound = line.condition.bound + step * max(abs(line.condition.bound) // 8, 1) * (
                1 + int(luck.random() < 0.3)
            )
            yield dataclasses.replace(line, condition=dataclasses.replace(line.condition, bound=bound))


def _any_of(luck: random.Random, count: int) -> int:
    """Only `random` itself is sure to give the same numbers in every release of Python."""
    return int(luck.random() * count)


def _neighbours(plan: Plan, questions: Sequence[Question], luck: random.Random) -> list[Plan]:
    """List the plans that are one small change away, in a random order."""
    found = []
    for question in questions:
        own = [line for line in plan.lines if line.preference in question.preferences]
        start = plan.lines.index(own[0]) if own else len(plan.lines)
        orders = []
        for position, line in enumerate(own):
            before, after = own[:position], own[position + 1 :]
            orders += [[*before, *after], [*before, *after[:1], line, *after[1:]]]
            orders += [[*before, each, *after] for each in _changed_lines(line, question, luck)]
        for preference in question.preferences if len(own) < MOST_LINES_A_QUESTION else ():
            if luck.random() * len(question.preferences) < len(own) + 1:
                position, most = _any_of(luck, len(own) + 1), _any_of(luck, 3) if preference.code else 0
                orders.append([*own[:position], Line(preference, most), *own[position:]])
        found += [
            Plan((*plan.lines[:start], *order, *plan.lines[start + len(own) :]), plan.without) for order in orders
        ]
    return sorted((each for each in dict.fromkeys(found) if each != plan), key=lambda each: luck.random())


def _plans_payoffs(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Keep the total of the plan's payoffs in each deal."""
    totals = []
    for games, job in zip(rows, jobs, strict=True):
        is_own = (job.seated == PLAN)[games["seating"]]
        payoffs = np.rint(games["seat_payoffs"][:, : job.rules.players] * is_own * _PARTS)
        totals.append(payoffs.reshape(len(games) // job.games_per_deal, -1).sum(axis=1))
    return {"rows": np.sum(totals, axis=0).astype("i8")}


class Track:
    """Plans play copies of one bot here, taking each side of each deal."""

    def __init__(self, rules: Rules, rival: Player, runner: Runner) -> None:
        self._rules, self._rival, self._runner = rules, rival, runner

    def _task(self, plan: Plan, seed: int) -> Task:
        jobs = one_against_copies(self._rules, following(plan, self._rules), self._rival, seed)
        return Task(tuple(job for job in jobs if any(each.name == PLAN for each in job.players)), _plans_payoffs)

    @property
    def seconds_a_deal(self) -> float:
        return sum(map(nominal_seconds, self._task(Plan(()), 0).jobs))

    def payoffs(self, plans: Sequence[Plan], seed: int, deals: int) -> np.ndarray:
        """Return each plan's payoff in each deal."""
        stretches = [Stretch(self._task(plan, seed), 0, deals) for plan in plans]
        parts: dict[str, list[np.ndarray]] = {each.key: [] for each in stretches}
        for stretch, tally in self._runner.chunks(stretches, [0] * len(stretches)):
            parts[stretch.key].append(tally["rows"])
        return np.array([np.concatenate(parts[each.key]) for each in stretches])


def _lead(payoffs: np.ndarray, over: np.ndarray) -> float:
    """Return the lead of one plan over another on the same deals, in standard errors."""
    gaps = payoffs - over
    total, squares = int(gaps.sum()), int((gaps * gaps).sum())
    return total / squares**0.5 if squares else 0.0


def _winner(plan: Plan, field: Sequence[Plan], track: Track, seed: int, deals: int) -> Plan:
    own, *others = track.payoffs([plan, *field], fresh_seed(seed, "heat"), deals)
    # A change that made no difference is of interest only if it is simpler.
    entrants = [
        (each, _lead(payoffs, own))
        for each, payoffs in zip(field, others, strict=True)
        if (payoffs != own).any() or each.complexity < plan.complexity
    ]
    entrants.sort(key=lambda each: -each[1] - (each[0].complexity < plan.complexity))
    finalists = [each for each, _ in entrants[:_FINALISTS]]
    own, *others = track.payoffs([plan, *finalists], fresh_seed(seed, "final"), _FINALS_LENGTH * deals)
    margins = {
        each: _lead(payoffs, own) - (_CLEAR_LOSS if each.complexity < plan.complexity else _CLEAR_LEAD)
        for each, payoffs in zip(finalists, others, strict=True)
    }
    return max((each for each in finalists if margins[each] > 0), key=margins.__getitem__, default=plan)


def improved(
    plan: Plan,
    questions: Sequence[Question],
    track: Track,
    seed: int,
    seconds: float,
    on_share: Callable[[float], None],
) -> Plan:
    """Race for so many seconds of one core."""
    all_deals = seconds / track.seconds_a_deal / (1 + _FIELD + (1 + _FINALISTS) * _FINALS_LENGTH)
    races = min(max(int(all_deals / _USUAL_DEALS), _FEWEST_RACES), _MOST_RACES)
    deals, luck = int(all_deals / races), random.Random(seed)
    for race in range(races if deals >= _FEWEST_DEALS else 0):
        if field := _neighbours(plan, questions, luck)[:_FIELD]:
            plan = _winner(plan, field, track, fresh_seed(seed, str(race)), deals)
        on_share((race + 1) / races)
    return plan
