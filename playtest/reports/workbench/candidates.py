"""How a proposed change fares, and the race between many of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating, SeatReadings
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import Stage, screen
from playtest.reports.statistics.intervals import apart, combined, worst_gap
from playtest.reports.statistics.sample import AMOUNT, SHARE, Ratio, Sample
from playtest.reports.statistics.standings import fair_share, fairest_first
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
_SECOND_RULE = 0.4
_NO_WINNERS = 1000
_COMFORTABLE = 0.25  # of the tolerance
_SCREEN_SHARE, _FINALISTS = 0.15, 6
_TRIED_GAMES = 1000


@dataclass(frozen=True)
class Candidate:
    proposal: Proposal
    gap: Estimate
    """This is the largest of any seat, at any count and level."""
    drawbacks: float
    """This adds up all else that counts against it."""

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


def first_stake(experiment: Experiment[Any], job: Job, stakes: Stakes) -> Ratio:
    """Read the first seat's share of all that is won."""
    first = experiment.read(job, readings.column, stakes.column, 0)
    return Ratio(first, experiment.read(job, readings.all_seats, stakes.column))


@dataclass(frozen=True)
class Tryout:
    """This is how one change plays at one player count and skill level."""

    seating: Seating
    instant_wins: Estimate
    length: Estimate | None
    stake: Estimate | None
    """The first seat takes this share of what is won, in a game that has `Stakes`."""

    @property
    def stake_gap(self) -> Estimate | None:
        return self.stake and self.stake + -fair_share(1.0, self.seating.players)


class TryingOut(Experiment[Tryout]):
    def __init__(self, job: Job, request: Request, weight: float, among: int = 1) -> None:
        super().__init__(weight)
        self.seats = SeatReadings(self, job, request, among)
        job, stakes = self.seats.job, studies_of(request.game).stakes
        self._instant = self.read(job, readings.won_at_once)
        self._length = self.read_finished(job, readings.column, "length")
        self._stake = first_stake(self, job, stakes) if stakes else None

    def measured(self, sample: Sample) -> list[Tryout]:
        length, stake = (
            sample.estimate(self._length, AMOUNT),
            sample.estimate(self._stake, SHARE) if self._stake else None,
        )
        return [Tryout(self.seats.seating(sample), sample.rate(self._instant), length, stake)]

    def rates(self, sample: Sample) -> list[Estimate]:
        return self.seats.seating(sample).rates


def _drawbacks(proposal: Proposal, own: Sequence[Tryout], today: Sequence[Tryout], tolerance: float) -> float:
    wording = _CLAUSE * proposal.clauses + _STEP * proposal.size + _SECOND_RULE * max(proposal.levers - 1, 0)
    if not own:
        return wording
    after, before = (combined([each.instant_wins for each in tryouts]) for tryouts in (own, today))
    lengths = [(new.length, old.length) for new, old in zip(own, today, strict=True)]
    stretch = max(
        (abs(math.log2(new.value / old.value)) for new, old in lengths if new and old and new.value * old.value),
        default=0,
    )
    stake = 100 * max(max(abs(each.stake_gap.value) if each.stake_gap else 0 for each in own) - tolerance, 0)
    return wording + _INSTANT_WINS * (apart(after, before).sign > 0) + _UNEVEN_STAKE * stake + _DOUBLED_LENGTH * stretch


def _measured(
    request: Request, size: Size, play: Play, field: Sequence[Proposal], levels: Sequence[Player]
) -> list[Candidate]:
    """Return the candidates with the best first. The first of the `field` must be the rules as they are."""
    cells = [[(rules, player) for rules in each.rule_sets for player in levels] for each in field]
    exact = [[gap for rules, bot in own if (gap := exact_gap(request.bots, rules, bot.name))] for own in cells]
    played = [
        at for at, (rules, bot) in enumerate(cells[0]) if bot.name != request.bots.roster.perfect or not all(exact)
    ]
    trials = [
        [TryingOut(alike(*own[at], request.seed), request, request.bots.weight(own[at][1]) ** 0.5) for at in played]
        for own in cells
    ]
    results = play([trial for own in trials for trial in own], size.to_explore())
    tryouts = [results.of(*own) for own in trials]
    candidates = [
        Candidate(
            proposal,
            worst_gap([*known, *(each.seating.largest_gap for each in own)]),
            _drawbacks(proposal, own, tryouts[0], request.tolerance),
        )
        for proposal, known, own in zip(field, exact, tryouts, strict=True)
    ]
    return sorted(candidates, key=lambda each: each.burden(request.tolerance))


def varied(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """Pick the best of each kind and then the next best, still in order."""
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
    request: Request,
    size: Size,
    play: Play,
    today: Proposal,
    field: Sequence[Proposal],
    levels: Sequence[Player],
    seeded: Sequence[Proposal] = (),
) -> list[Candidate]:
    """The fast bots screen the field, and then all play the finalists. Return those, with `today` and the `seeded`."""
    fast = [player for player in levels if not player.searches] or levels
    changes = [each for each in field if each.sentence and _can_be_played(each, request)]

    def keeping(count: int) -> Stage[Proposal, list[Proposal]]:
        def narrow(left: list[Proposal], seed: int, size: Size) -> list[Proposal]:
            screened = _measured(request.with_seed(seed), size, play, [today, *left], fast)
            return [each.proposal for each in varied([one for one in screened if one.proposal is not today], count)]

        return Stage(_SCREEN_SHARE, narrow, idle_up_to=count)

    finalists = screen(changes, [keeping(max(len(changes) // 4, _FINALISTS)), keeping(_FINALISTS)], request.seed, size)
    return _measured(request, size.part(1 - 2 * _SCREEN_SHARE), play, [today, *seeded, *finalists], levels)
