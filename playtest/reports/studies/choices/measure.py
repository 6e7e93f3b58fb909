"""One seat's choices are counted. When it first takes an option, the game is also played on with that barred to it.

When it is first asked a question, the game is likewise played on with that question answered at random.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.choosing import FAILED_FORK, Choosing
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, survey_size
from playtest.reports.statistics.intervals import wilson
from playtest.reports.statistics.items import moments_by_item, reading, sample_of_item
from playtest.reports.statistics.sample import AMOUNT, CHANGE_OF_SHARE, SHARE, Ratio, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.choices import KnownOption, trial_following
from playtest.simulator.model.records import MAX_OPTIONS
from playtest.simulator.model.rules import Rules

_MOST_QUESTIONS = 32
_SURVEY_SHARE, _COUNTING_SHARE = 0.03, 0.1
_GAMES_A_FORK = 0.8
_EARLY, _LATE, _WINNERS, _LOSERS = ((reading(2 * group), reading(2 * group + 1)) for group in range(4))
"""Each of these has the times that an option was offered, and the times that it was taken."""
_TAKEN_AT_ALL = reading(8)


@dataclass(frozen=True)
class Habit:
    """This is how a player treats one option."""

    option: KnownOption
    offered: Estimate
    """It is offered so many times in a game."""
    taken: Estimate
    """It is taken at this share of its offers. The next four are the same for some of the offers, if there were any."""
    early: Estimate | None
    late: Estimate | None
    by_winners: Estimate | None
    by_losers: Estimate | None
    games_with_it: Estimate
    """It is taken at least once in this share of a player's games."""
    loss: Estimate | None = None
    """A player who may never take it loses so many wins. This is None if that cannot be measured for the bot."""


@dataclass(frozen=True)
class Stake:
    """A player who answers one question at random loses so many wins."""

    question: str
    loss: Estimate


@dataclass(frozen=True)
class Choices:
    players: int
    habits: list[Habit]
    stakes: list[Stake]
    halfway: int
    left_out: int
    """So many of the rarest options were not counted."""


def _trial_job(job: Job, codes: Sequence[int], halfway: int, is_trying: bool) -> Job:
    return dataclasses.replace(job, intervention={"choices": trial_following(codes, halfway, is_trying)})


def _followed(games: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(games["notes"]["options"][:, : job.intervention["choices"][0]])


def _count_losses(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    (games,), (job,) = rows, jobs
    options, payoffs = (
        _followed(games, job),
        readings.of_tested_seat(readings.payoffs_less_luck(games, job), games, job),
    )
    is_tried = options["is_tried"] & (options["without"] != FAILED_FORK)
    losses = readings.in_parts(payoffs[:, None] - options["without"]) * is_tried
    return moments_by_item(losses[:, :, None], readings.twin_mask(games, job))


def _count_habits(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    (games,), (job,) = rows, jobs
    options, payoffs = _followed(games, job), readings.of_tested_seat(games["seat_payoffs"], games, job)
    groups = readings.winners_and_losers(payoffs, job)
    offered, taken = options["offered"].sum(axis=2), options["taken"].sum(axis=2)
    counts = [options[name][:, :, moment] for moment in range(2) for name in ("offered", "taken")]
    counts += [times * seats[:, None] for seats in groups for times in (offered, taken)]
    return moments_by_item(np.stack([*counts, taken > 0], axis=2), readings.twin_mask(games, job))


class _Survey(Experiment[None]):
    """A few games give the usual length and, if the game does not list them, the options."""

    def __init__(self, job: Job, choosing: Choosing) -> None:
        super().__init__(also=choosing.count_survey)
        self.length = self.read(dataclasses.replace(job, watcher=choosing.surveyor), readings.column, "length")


def _habit(option: KnownOption, own: Sample) -> Habit | None:
    offered, taken = _EARLY[0] + _LATE[0], _EARLY[1] + _LATE[1]
    if not (rate := own.estimate(Ratio(taken, offered), SHARE)):
        return None
    early, late, by_winners, by_losers = (
        own.estimate(Ratio(taken, offered), SHARE) for offered, taken in (_EARLY, _LATE, _WINNERS, _LOSERS)
    )
    at_all = wilson(own.total(_TAKEN_AT_ALL), own.deals)
    return Habit(option, own.mean(offered, AMOUNT), rate, early, late, by_winners, by_losers, at_all)


class _Counting(Experiment[Habit]):
    """A question is followed as if it were one more option, whose code is the question's own."""

    def __init__(self, job: Job, options: Sequence[KnownOption], halfway: int) -> None:
        super().__init__(also=_count_habits)
        self._options = sorted(options, key=lambda each: each.code)
        self.add(_trial_job(job, [each.code for each in self._options], halfway, False))

    def measured(self, sample: Sample) -> list[Habit]:
        habits = (_habit(option, sample_of_item(sample, position)) for position, option in enumerate(self._options))
        return sorted(filter(None, habits), key=lambda each: -each.offered.value * each.taken.value)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.games_with_it for each in self.measured(sample)]


class _GoingWithout(Experiment[Habit]):
    def __init__(self, job: Job, habits: Sequence[Habit]) -> None:
        super().__init__(
            also=_count_losses, effort=1 + _GAMES_A_FORK * sum(each.games_with_it.value for each in habits)
        )
        self._habits, self._codes = habits, sorted(each.option.code for each in habits)
        self._loss = reading(0) * (job.rules.game.objective.payoff_span / readings.WHOLE_WIN)
        objective = job.rules.game.objective
        has_a_share = not (objective.is_cooperative or objective.is_for_payouts)
        self._most = objective.even_payoff(job.rules.players) if has_a_share else 1
        """Among equals, nobody can lose more than their fair share of the wins."""
        self.add(_trial_job(job, self._codes, 0, True))

    def measured(self, sample: Sample) -> list[Habit]:
        samples = {code: sample_of_item(sample, position) for position, code in enumerate(self._codes)}
        losses = {code: each.mean(self._loss, CHANGE_OF_SHARE, len(samples)) for code, each in samples.items()}
        return [
            dataclasses.replace(each, loss=losses[each.option.code].within(-1, self._most)) for each in self._habits
        ]

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.loss for each in self.measured(sample) if each.loss]


def _choices_at(request: Request, size: Size, play: Play, rules: Rules, choosing: Choosing) -> Choices:
    main = request.bots.main
    job = alike(rules, main, request.seed, watcher=choosing.watcher, watches_branches=True)
    survey = _Survey(alike(rules, main, request.seed), choosing)
    surveyed = play([survey], survey_size([survey], size.part(_SURVEY_SHARE)))[survey]
    found, halfway = choosing.options(dict(surveyed.tally), rules), int(surveyed.average(survey.length) / 2)
    options = found[: MAX_OPTIONS - _MOST_QUESTIONS]
    names = {each.question_code: each.question for each in options if each.question_code}
    questions = [KnownOption(name, "", code, code) for code, name in names.items()][:_MOST_QUESTIONS]
    habits = []
    if options:
        habits = measure_all(play, [_Counting(job, [*options, *questions], halfway)], size.part(_COUNTING_SHARE))
    if habits and (choosing.bars_searches or not main.stand_in):
        going_without = _GoingWithout(request.bots.with_control_variate(job, paired=True), habits)
        habits = measure_all(play, [going_without], size.part(1 - _SURVEY_SHARE - _COUNTING_SHARE))
    stakes = [Stake(each.option.question, each.loss) for each in habits if each.option in questions and each.loss]
    habits = [each for each in habits if each.option not in questions]
    return Choices(rules.players, habits, stakes, halfway, len(found) - len(options))


def measure(request: Request, size: Size, play: Play, choosing: Choosing) -> list[Choices]:
    rule_sets = request.rule_sets()
    return [_choices_at(request, size.part(1 / len(rule_sets)), play, rules, choosing) for rules in rule_sets]
