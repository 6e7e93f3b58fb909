"""Results in a game's own unit. They are measured as rates, or as shares of the most that can be paid."""

from dataclasses import dataclass

from playtest.reports.findings.prose import in_100, with_range
from playtest.reports.findings.sections import RATE, Row
from playtest.reports.statistics.standings import Standing
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.objective import Objective

_NOTABLE_NO_WINNER = 0.01


@dataclass(frozen=True)
class Scale:
    objective: Objective

    @property
    def noun(self) -> str:
        """Sentences give their figures in these."""
        return f"{self.objective.unit} in 100 games" if self.objective.is_for_payouts else "wins in 100"

    @property
    def factor(self) -> int:
        """A measured figure is multiplied by this to give so many of the `noun`."""
        return 100 * (self.objective.most_paid or 1)

    @property
    def unit(self) -> str:
        """A table's rows have this unit. They hold wins as fractions, and payouts as they are printed."""
        return self.noun if self.objective.is_for_payouts else RATE

    @property
    def span(self) -> int:
        """A measured figure is multiplied by this to give it in a table's `unit`."""
        return self.factor if self.objective.is_for_payouts else 1

    def amount(self, estimate: Estimate) -> str:
        return with_range(estimate * self.factor, self.noun)

    def change(self, estimate: Estimate) -> str:
        return with_range(estimate * self.factor, self.noun, signed=True)

    def columns(self, estimate: Estimate) -> Row:
        return {**(estimate * self.span).row(), "unit": self.unit}

    def band(self, tolerance: float) -> float:
        """Return the tolerance that a chart shades. A chart can shade only rates."""
        return 0 if self.objective.is_for_payouts else tolerance


def fair_text(fair: float, even: float) -> str:
    """Write a fair share. A few games with no winner are passed over, so that it reads the same on every page."""
    return f"{100 * (even if fair > (1 - _NOTABLE_NO_WINNER) * even else fair):.3g}"


def standing_columns(standing: Standing) -> Row:
    columns = {**Scale(standing.objective).columns(standing.result), "fair_share": standing.fair}
    if not (standing.objective.is_for_payouts or standing.objective.is_cooperative):
        columns |= {**standing.share.row("share"), "no_winner": 1 - standing.decided}
    return {**columns, "reference": standing.fair}


def standing_text(standing: Standing, even: str = "would be fair", verb: str = "wins", noun: str = "games") -> str:
    """Say how a side fares, as in "wins 54.0 games in 100 (53.1 to 54.9), where 50 would be fair"."""
    if standing.objective.is_for_payouts:
        return f"gains {Scale(standing.objective).change(standing.gap)} over an even share"
    if not standing.decided:
        return f"{verb} none of the {noun}, since none had a winner"
    text = f"{verb} {in_100(standing.result, noun)}"
    if standing.objective.is_cooperative:
        return f"{text}, where the other table {verb} {100 * standing.fair:.1f}"
    text += f", where {fair_text(standing.fair, standing.even)} {even}"
    if 1 - standing.decided < _NOTABLE_NO_WINNER:
        return text
    return (
        f"{text} since {100 * (1 - standing.decided):.1f} have no winner;"
        f" that is {with_range(standing.share * 100)} in 100 of the decided {noun}"
    )
