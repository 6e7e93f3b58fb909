"""How far the headline figures move from one rule set to another, on shared luck."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.sections import RATE
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import LENGTH_TOLERANCE, Figure, FigureValue, Topic, results_among
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

_MAIN_WEIGHT = 6
_LEAST_NOTABLE = 1e-6
SMALL_LIMIT = 2
"""A change is small if it is surely under so many times the least that matters."""


@dataclass(frozen=True)
class Change:
    base: Rules
    variants: Mapping[str, Rules]
    """Each is under its name."""


@dataclass(frozen=True)
class Shift(FigureValue):
    """Its estimate is the change in the figure, from the base to one variant."""

    change: str
    """This names the variant."""
    topic: str
    before: float
    after: float
    notable: float
    """A larger change than this would matter."""
    variance_saved: float

    @property
    def moved(self) -> bool:
        return self.estimate.sign != 0

    @property
    def size(self) -> float:
        return abs(self.estimate.value) / self.notable

    @property
    def sure_size(self) -> float:
        """The change is surely at least this many times the notable one."""
        return max(self.estimate.low, -self.estimate.high, 0) / self.notable

    @property
    def matters(self) -> bool:
        return self.sure_size > 1

    @property
    def largest_size(self) -> float:
        """The change is surely at most this many times the notable one."""
        return max(self.estimate.high, -self.estimate.low) / self.notable

    @property
    def is_small(self) -> bool:
        return self.largest_size <= SMALL_LIMIT

    @property
    def is_slight(self) -> bool:
        return self.largest_size <= 1


@dataclass(frozen=True)
class _Pair:
    change: str
    figure: str
    before: Figure
    after: Figure


class _BothSides(Experiment[Shift]):
    """Its intervals hold together, and with those of `among` such experiments."""

    def __init__(self, request: Request, change: Change, player: Player, topic: Topic, among: int) -> None:
        effort, bots = max(map(topic.effort, (change.base, *change.variants.values()))), request.bots
        weight = max(bots.weight(player), _MAIN_WEIGHT) if player.name == bots.main.name else 1
        super().__init__(weight, effort=effort, counts_as=effort)

        def read(rules: Rules) -> Mapping[str, Figure]:
            return topic.read(self, bots.with_control_variate(alike(rules, player, request.seed), paired=True), bots)

        before = read(change.base)
        self._pairs = [
            _Pair(variant, name, before[name], after)
            for variant, rules in change.variants.items()
            for name, after in read(rules).items()
            if name in before
        ]
        self._players, self._strategy, self._topic = change.base.players, player.name, topic.name
        self._objective = request.game.objective
        self._tolerance, self._comparisons = request.tolerance, len(self._pairs) * among

    def _shift(self, sample: Sample, pair: _Pair) -> Shift | None:
        before, after = pair.before, pair.after
        change = sample.difference(after.statistic, before.statistic, before.limits, self._comparisons)
        old, new = before.estimate(sample), after.estimate(sample)
        if not (change and old and new):
            return None
        scale = 1 if before.unit == RATE else before.scale
        notable = self._tolerance * scale if scale else LENGTH_TOLERANCE * abs(old.value)
        return Shift(
            self._players,
            self._strategy,
            pair.figure,
            before.label,
            change,
            before.unit,
            change=pair.change,
            topic=self._topic,
            before=old.value,
            after=new.value,
            notable=max(notable, _LEAST_NOTABLE),
            variance_saved=sample.variance_saved(before.statistic, after.statistic),
        )

    def measured(self, sample: Sample) -> list[Shift]:
        return [shift for pair in self._pairs if (shift := self._shift(sample, pair))]

    def rates(self, sample: Sample) -> list[Estimate]:
        return results_among(self.measured(sample), self._objective)

    def lacking(self, sample: Sample) -> dict[str, str]:
        return {each.before.label: each.before.lacking for each in self._pairs if not self._shift(sample, each)}


@dataclass(frozen=True)
class Shifts:
    rows: list[Shift]
    """The surest come first."""
    lacking: Mapping[str, str]
    """For the label of each figure that could not be measured, this says why."""
    comparisons: int
    """So many of the main strategy's intervals hold together."""


def surest_first(shifts: Iterable[Shift]) -> list[Shift]:
    return sorted(shifts, key=lambda each: (-each.sure_size, -each.size))


def measure_shifts(
    request: Request, size: Size, play: Play, changes: Sequence[Change], topics: Sequence[Topic], looks: int = 1
) -> Shifts:
    """Measure the first topic at each fast skill level, and the others for the main strategy alone.

    The intervals hold together with those of so many `looks`.
    """
    main = request.bots.main
    experiments = [
        _BothSides(request, change, player, topic, len(changes) * len(topics) * looks)
        for change in changes
        for player in request.bots.levels(change.base, search=False)
        if player.name == main.name or all(can_play(player, rules) for rules in change.variants.values())
        for topic in (topics if player.name == main.name else topics[:1])
    ]
    results = play(experiments, size)
    rows = surest_first(results.of(*experiments))
    lacking = {label: why for each in experiments for label, why in each.lacking(results[each]).items()}
    return Shifts(rows, lacking, len(where(rows, strategy=main.name)))
