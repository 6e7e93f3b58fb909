"""The changes that `balance` offers: finding them, confirming them on fresh deals, and counting their costs."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import Figure, Topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating, by_count_and_level, undecided
from playtest.reports.measure.shifts import Change, Shift, Shifts, measure_shifts
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import with_second_look
from playtest.reports.statistics.intervals import UNDECIDED, verdict, worst_gap
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import studies_of
from playtest.reports.workbench.candidates import Candidate, TryingOut, Tryout, exact_gap, first_stake, race, varied
from playtest.reports.workbench.proposals import Proposal, distinct, neighbours, proposal, with_a_second_rule
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError

INSTANT, STAKE = "instant_wins", "first_stake"
MOST_OFFERED = 3
_MOST_ROUNDS = 4
_PAIRED = 2
_WORTH_ANOTHER_ROUND = 1.5  # times the tolerance
_SECOND_LOOK = 2.5
_INSTANT_SHARE = 0.15
_SIDE_EFFECT = 0.1  # in wins in 100, as the drawbacks are

_Cell = tuple[int, str]  # a player count and a strategy


@dataclass(frozen=True)
class Fix:
    candidate: Candidate
    """It has the gap that fresh deals gave."""
    tryouts: list[Tryout]
    shifts: list[Shift]
    """These show what else it moves."""
    searched: Candidate
    """The search measured it like this."""

    @property
    def seatings(self) -> list[Seating]:
        return [each.seating for each in self.tryouts]

    @property
    def proposal(self) -> Proposal:
        return self.candidate.proposal

    def side_effects(self, strategy: str) -> list[Shift]:
        """Return the surest change in each figure but the seats' wins, if it matters. Any more instant wins do."""
        shown = [
            each
            for each in self.shifts
            if (each.estimate.low > 0 if each.figure == INSTANT else each.matters and each.strategy == strategy)
            and not each.figure.startswith("seat_")
            and each.figure != STAKE
        ]
        return list({each.figure: each for each in reversed(shown)}.values())[::-1]


def _with_pairs(
    request: Request, size: Size, play: Play, finalists: Sequence[Candidate], levels: Sequence[Player]
) -> list[Candidate]:
    """Race the best changes, each with a second rule added, against the best of them alone."""
    originals = request.rule_sets()
    best = [each.proposal for each in varied([one for one in finalists if one.proposal.sentence], _PAIRED)]
    pairs = [pair for each in best for pair in with_a_second_rule(each, originals)]
    if not pairs:
        return list(finalists)
    return race(request, size, play, Proposal(originals), distinct(pairs), levels, seeded=best)


def search(
    request: Request, size: Size, play: Play, levels: Sequence[Player], vary: Vary, rounds: int = _MOST_ROUNDS
) -> list[Candidate]:
    """Try short sentences first. While none is near fair, go on from the best: by seat, if that is stuck.

    If one rule is still not enough after so many `rounds`, try pairs of rules.
    """
    originals, tolerance = request.rule_sets(), request.tolerance
    today = Proposal(originals)
    if vary:
        return race(
            request, size, play, today, [proposal(each, originals) for _, each in grid(originals[-1], vary)], levels
        )
    if not request.game.levers:
        raise InputError(f"{request.game.title} names no options to balance with: give one with --vary KEY=1,2,3.")
    best, plain, finalists = today, True, list[Candidate]()
    for _ in range(rounds):
        size = dataclasses.replace(size, progress=size.progress / 2)
        centres = [each.proposal for each in varied(finalists, MOST_OFFERED)] or [today]
        field = [each.proposal for each in finalists]
        field += [each for centre in centres for each in neighbours(centre, originals, plain=plain)]
        finalists = race(request, size, play, today, distinct(field), levels)
        is_stuck = finalists[0].proposal.sentence == best.sentence
        if finalists[0].gap.value <= _WORTH_ANOTHER_ROUND * tolerance or (is_stuck and not plain):
            break
        if is_stuck and originals[-1].players < 3:
            break
        best, plain = finalists[0].proposal, plain and not is_stuck
    if finalists[0].gap.value > tolerance:
        return _with_pairs(request, dataclasses.replace(size, progress=0), play, finalists, levels)
    return finalists


def offered(finalists: Sequence[Candidate], tolerance: float) -> list[Candidate]:
    """Return the changes that beat the rules as they are; or those rules, if they are fair or the best."""
    (today,) = (each for each in finalists if not each.proposal.sentence)
    better = [each for each in finalists if each is finalists[0] or each.gap.value < today.gap.value]
    return [today] if finalists[0] is today or today.gap.high <= tolerance else varied(better, MOST_OFFERED)


def gap_of(bots: Bots, change: Proposal, seatings: Sequence[Seating], names: Collection[str]) -> Estimate:
    return worst_gap(
        [
            exact_gap(bots, rules, name) or seating.largest_gap
            for rules in change.rule_sets
            for name in names
            for seating in where(seatings, players=rules.players, strategy=name)
        ]
    )


def _trying(request: Request, change: Proposal, levels: Sequence[Player], seed: int, among: int) -> list[TryingOut]:
    jobs = [alike(rules, player, seed) for rules in change.rule_sets for player in levels]
    return [TryingOut(job, request, request.bots.weight(job.players[0]), among * len(jobs)) for job in jobs]


def side_by_side(
    request: Request, size: Size, play: Play, changes: Sequence[Proposal], levels: Sequence[Player]
) -> list[list[Tryout]]:
    """Measure each change's seats, on other deals than the search's."""
    seed = fresh_seed(request.seed, "offers")
    experiments = [_trying(request, change, levels, seed, len(changes)) for change in changes]
    results = play([each for own in experiments for each in own], size)
    return [results.of(*own) for own in experiments]


def _by_cell(tryouts: Sequence[Tryout]) -> dict[_Cell, Tryout]:
    return {each.seating.cell: each for each in tryouts}


@dataclass(frozen=True)
class Confirmation:
    """This measures a chosen change's seats on fresh deals. Its intervals allow for being the best of `among`."""

    request: Request
    size: Size
    play: Play
    change: Proposal
    levels: Sequence[Player]
    among: int = 1

    def _look(self, cells: Sequence[_Cell], seed: int, size: Size) -> dict[_Cell, Tryout]:
        every = _trying(self.request, self.change, self.levels, seed, size.looks * self.among)
        own = [each for each in every if (each.seats.players, each.seats.strategy) in cells]
        return _by_cell(measure_all(self.play, own, size))

    def first_look(self) -> list[Tryout]:
        cells = [(rules.players, player.name) for rules in self.change.rule_sets for player in self.levels]
        return list(self._look(cells, fresh_seed(self.request.seed, "balance 1"), self.size).values())

    def second_look(self, first: Sequence[Tryout]) -> list[Tryout]:
        """Measure again, for longer, wherever the first look leaves the seats undecided."""
        request, seatings = self.request, [each.seating for each in first]
        gap = gap_of(request.bots, self.change, seatings, [player.name for player in self.levels])
        is_open = verdict(gap, request.tolerance) == UNDECIDED
        unclear = undecided(by_count_and_level(seatings), request.tolerance) if is_open else []
        seed, size = fresh_seed(request.seed, "balance 2"), self.size.scaled(_SECOND_LOOK)
        return list(with_second_look(_by_cell(first), unclear, self._look, seed, size).values())


def _instant_wins(experiment: Experiment[Any], job: Job, bots: Bots) -> Mapping[str, Figure]:
    return {INSTANT: Figure("games won on the first play", experiment.read(job, readings.won_at_once))}


def _stakes(experiment: Experiment[Any], job: Job, bots: Bots) -> Mapping[str, Figure]:
    if not (stakes := studies_of(job.rules.game).stakes):
        return {}
    share = first_stake(experiment, job, stakes)
    return {STAKE: Figure(f"first player's share of the {stakes.noun}", share, lacking="nobody won")}


def side_effects(
    request: Request, size: Size, play: Play, changes: Sequence[Proposal], topics: Sequence[Topic]
) -> Shifts:
    """Measure what else each change moves. A shift names its change by its sentence."""
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "side effects"))
    by_count = [
        Change(rules, {each.sentence: each.rule_sets[index] for each in changes})
        for index, rules in enumerate(request.rule_sets())
    ]
    shifts = measure_shifts(
        fresh, size.part(1 - _INSTANT_SHARE), play, by_count, [topics[0].extended(_stakes), *topics[1:]]
    )
    # These are rare, and take no skill, so a fast bot counts them.
    fast = dataclasses.replace(fresh, strategies=(request.bots.usual,))
    instant = measure_shifts(fast, size.part(_INSTANT_SHARE), play, by_count[:1], [Topic("games", _instant_wins)])
    return dataclasses.replace(shifts, rows=shifts.rows + instant.rows)


def average_gap(bots: Bots, fix: Fix, names: Collection[str]) -> float:
    """Average the largest gap over the player counts."""
    gaps = [gap_of(bots, Proposal([rules]), fix.seatings, names).value for rules in fix.proposal.rule_sets]
    return sum(gaps) / len(gaps)


def in_order(fixes: Sequence[Fix], strategy: str, tolerance: float) -> list[Fix]:
    """Sort by all that has been played. One that is surely fair, with no more instant wins, comes first."""

    def standing(fix: Fix) -> tuple[bool, float]:
        effects = fix.side_effects(strategy)
        is_sound = fix.candidate.gap.high <= tolerance and not where(effects, figure=INSTANT)
        burden = (fix.searched.burden(tolerance) + fix.candidate.burden(tolerance)) / 2
        return not is_sound, burden + _SIDE_EFFECT * len(effects)

    return sorted(fixes, key=standing)
