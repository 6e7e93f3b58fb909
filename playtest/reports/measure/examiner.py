"""Checking the main bot before it plays, wherever a command is about to rest on it."""

from collections.abc import Callable, Sequence
from typing import Any

from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import BotCheck, Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

Rivals = Callable[[Request, Rules], Sequence[Player]]
"""It lists the bots that a study will set against the main one under some rules, and that should check it too."""


class Examiner:
    """An examiner stands in for a bench's `play`. It has a learned main bot checked before that bot's first games."""

    def __init__(self, request: Request, play: Play, threads: int | None, rivals: Sequence[Rivals] = ()) -> None:
        self.checks: list[BotCheck] = []
        self._request, self._play, self._threads, self._rivals = request, play, threads, rivals
        self._examined: list[Rules] = []

    def __call__(self, experiments: Sequence[Experiment[Any]], size: Size) -> Results:
        main = self._request.bots.main
        # A check is of the network. It says nothing of a bot that adds mistakes, or the user's own code, to that.
        if main.examine and not (main.mistakes or main.has_users_code):
            for job in (job for experiment in experiments for job in experiment.task.jobs):
                if self._is_due(job):
                    rules = job.rules.at_home
                    self._examined.append(rules)
                    rivals = self._further_rivals(rules)
                    self.checks.append(main.examine(rules, rivals, self._request.tolerance, self._threads))
        return self._play(experiments, size)

    @property
    def has_failed(self) -> bool:
        return not all(check.passed for check in self.checks)

    def _is_due(self, job: Job) -> bool:
        """Say whether the main bot, perhaps under another name, plays this job from a network that is not yet checked.

        A network that needs no training is checked once for each player count, however many edits it then plays.
        """
        main = self._request.bots.main
        if not any(player.name == main.name or player.examine == main.examine for player in job.players):
            return False
        rules = job.rules.at_home
        if rules in self._examined:
            return False
        is_new_count = all(each.players != rules.players for each in self._examined)
        return is_new_count or bool(main.must_train and main.must_train(rules))

    def _further_rivals(self, rules: Rules) -> list[Player]:
        request = self._request
        named = [player for player in request.bots.chosen[1:] if can_play(player, rules)]
        if request.games:  # then the speeds have not been counted yet, and the check is sized by them
            named = list(with_counted_speeds(named, rules))
        of_studies = [player for rivals in self._rivals for player in rivals(request, rules)]
        return list({player.name: player for player in (*of_studies, *named)}.values())
