"""How a proposed change fares, and the race between many of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.findings.sections import Row
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.fairness import fair_share, fairest_first, largest_gap
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, combined, worst_gap
from playtest.reports.statistics.sample import AMOUNT, SHARE, Ratio, Sample
from playtest.reports.studies.catalogue import Stakes, studies_of
from playtest.reports.workbench.proposals import Proposal
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import PlaytestError
from playtest.simulator.model.rules import Rules
from playtest.strategies.roster import RANDOM

# What counts against a change, in wins in 100 of unevenness that would count as much. docs/method.md has the reasons.
_INSTANT_WINS, _CLAUSE, _STEP, _UNEVEN_STAKE, _DOUBLED_LENGTH = 1.5, 1.0, 0.02, 0.15, 3.0
_NO_WINNERS = 1000
_COMFORTABLE = 0.25  # of the tolerance
_SCREEN_SHARE, _FINALISTS = 0.15, 6
_TRIED_GAMES = 1000


@dataclass(frozen=True)
class Candidate:
    proposal: Proposal
    gap: Estimate
    """The largest of any seat, at any count and level."""
    drawbacks: float
    """All else that counts against it."""

    def burden(self, tolerance: float) -> float:
        """The largest of several noisy gaps overstates the truth, so only half of what is in doubt is counted."""
        hardly_decided, gap = fairest_first(self.gap)[0], (self.gap.value + self.gap.low) / 2
        return 100 * max(gap - _COMFORTABLE * tolerance, 0) + self.drawbacks + _NO_WINNERS * hardly_decided


def exact_gap(bots: Bots, rules: Rules, strategy: str) -> Estimate | None:
    """Perfect play is calculated, where it can be."""
    chances = bots.exact(rules) if strategy == bots.roster.perfect else None
    if not chances or not sum(chances):
        return None
    gap = max(abs(chance - fair_share(sum(chances), rules.players)) for chance in chances) / sum(chances)
    return Estimate(gap, gap, gap, 0)


def first_stake(experiment: Experiment, job: Job, stakes: Stakes) -> Ratio:
    """The first seat's share of all that is won."""
    first = experiment.read(job, readings.column, stakes.column, 0)
    return Ratio(first, experiment.read(job, readings.all_seats, stakes.column))


class Trial(Seats):
    """The first seat's row also has its share of any `stake`."""

    def __init__(self, job: Job, request: Request, weight: float, among: int = 1) -> None:
        super().__init__(job, request, weight, among)
        job, stakes = self.job, studies_of(request.game).stakes
        self.instant, self.length = (
            self.read(job, readings.won_at_once),
            self.read_finished(job, readings.column, "length"),
        )
        self.stake = stakes and first_stake(self, job, stakes)

    def rows(self, sample: Sample) -> list[Row]:
        first, *others = super().rows(sample)
        share = self.stake and sample.estimate(self.stake, SHARE)
        return [{**first, **(share.row("stake") if share else {})}, *others]

    def uneven_stake(self, sample: Sample) -> float:
        share = self.stake and sample.estimate(self.stake, SHARE)
        return abs(share.value - fair_share(1.0, self.players)) if share else 0


def _drawbacks(
    proposal: Proposal, own: Sequence[Trial], today: Sequence[Trial], results: Results, tolerance: float
) -> float:
    wording = _CLAUSE * proposal.clauses + _STEP * proposal.size
    if not own:
        return wording
    after, before = (combined([results[each].rate(each.instant) for each in trials]) for trials in (own, today))
    lengths = [[results[each].estimate(each.length, AMOUNT) for each in pair] for pair in zip(own, today, strict=True)]
    stretch = max(
        (abs(math.log2(new.value / old.value)) for new, old in lengths if new and old and new.value * old.value),
        default=0,
    )
    stake = 100 * max(max(each.uneven_stake(results[each]) for each in own) - tolerance, 0)
    return wording + _INSTANT_WINS * (apart(after, before).sign > 0) + _UNEVEN_STAKE * stake + _DOUBLED_LENGTH * stretch


def _measured(
    request: Request, size: Size, play: Play, field: Sequence[Proposal], levels: Sequence[Player]
) -> list[Candidate]:
    """The best first. The first of the `field` is the rules as they are."""
    cells = [[(rules, player) for rules in each.rule_sets for player in levels] for each in field]
    exact = [[gap for rules, bot in own if (gap := exact_gap(request.bots, rules, bot.name))] for own in cells]
    played = [
        at for at, (rules, bot) in enumerate(cells[0]) if bot.name != request.bots.roster.perfect or not all(exact)
    ]
    trials = [
        [Trial(alike(*own[at], request.seed), request, request.bots.weight(own[at][1]) ** 0.5) for at in played]
        for own in cells
    ]
    results = play([trial for own in trials for trial in own], size.to_explore())
    candidates = [
        Candidate(
            proposal,
            worst_gap([*known, *(largest_gap(each.standings(results[each])) for each in own)]),
            _drawbacks(proposal, own, trials[0], results, request.tolerance),
        )
        for proposal, known, own in zip(field, exact, trials, strict=True)
    ]
    return sorted(candidates, key=lambda each: each.burden(request.tolerance))


def varied(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """The best of each kind and then the next best, still in order."""
    firsts = list({each.proposal.kind: each for each in reversed(candidates)}.values())
    chosen = sorted(candidates, key=lambda each: each not in firsts)[:count]
    return [each for each in candidates if each in chosen]


def _can_be_played(proposal: Proposal, request: Request) -> bool:
    """A designer's own rules may fail under a value that they never meant an option to have."""
    try:
        for rules in proposal.rule_sets if request.game.has_users_code else ():
            engine = Engine(alike(rules, request.bots.load(RANDOM.name), request.seed))
            engine.play(0, engine.new_rows(_TRIED_GAMES if request.game.compiles else 1))
    except PlaytestError:
        return False
    return True


def race(
    request: Request, size: Size, play: Play, today: Proposal, field: Sequence[Proposal], levels: Sequence[Player]
) -> list[Candidate]:
    """The fast bots screen the field, and then all play the finalists. Returns those, with `today`."""
    fast = [player for player in levels if not player.searches] or levels
    changes = [each for each in field if each.sentence and _can_be_played(each, request)]
    for kept in (max(len(changes) // 4, _FINALISTS), _FINALISTS):
        if len(changes) > kept:
            screened = _measured(request, size.part(_SCREEN_SHARE), play, [today, *changes], fast)
            changes = [
                each.proposal for each in varied([each for each in screened if each.proposal is not today], kept)
            ]
    return _measured(request, size.part(1 - 2 * _SCREEN_SHARE), play, [today, *changes], levels)
