"""Is going first unfair? Each seat's win rate between identical bots."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports import readings
from playtest.reports.catalogue import usual_players
from playtest.reports.experiment import Experiment
from playtest.reports.findings import DEPENDS, HOLDS, RATE, UNCONFIRMED, Chart, Finding, Row, Section, across_levels
from playtest.reports.lab import Lab
from playtest.reports.prose import counts_text, fair_share, in_100, listed
from playtest.reports.stats import (
    FAIR,
    UNDECIDED,
    UNFAIR,
    Estimate,
    games_to_decide,
    seat_gaps,
    verdict,
    wilson,
    worst_gap,
)
from playtest.simulator.game import ordinal
from playtest.simulator.job import Job
from playtest.simulator.registry import game_argument

_TOO_SLOW_FOR_EVERY_COUNT = 2000
_NOTABLE_NO_WINNER = 0.005


@dataclass
class Seats:
    """One table of identical bots."""

    job: Job
    experiment: Experiment

    def __post_init__(self) -> None:
        self.players, self.strategy = self.job.rules.players, self.job.players[0].name
        self._wins = [self.experiment.read(self.job, readings.seat_won, seat) for seat in range(self.players)]
        self.experiment.widest = lambda: max(rate.margin for rate in self.rates)

    @property
    def wins(self) -> list[int]:
        return [self.experiment.total(reading) for reading in self._wins]

    @property
    def rates(self) -> list[Estimate]:
        return [wilson(count, self.experiment.deals, self.players) for count in self.wins]

    @property
    def gaps(self) -> list[Estimate]:
        return seat_gaps(self.wins)

    @property
    def worst(self) -> Estimate:
        return worst_gap(self.gaps)

    @property
    def furthest_seat(self) -> int:
        return max(range(self.players), key=lambda seat: round(abs(self.gaps[seat].value), 12))

    def answer(self, tolerance: float) -> str | None:
        outcome = verdict(self.worst, tolerance)
        if outcome != UNFAIR:
            return FAIR if outcome == FAIR else None
        first = self.gaps[0]
        return {1: "unfair in favour of going first", -1: "unfair against going first", 0: UNFAIR}[first.sign]


def seat_rows(lab: Lab, table: Seats) -> list[Row]:
    exact = lab.exact(table.job.rules) if table.strategy == lab.roster.perfect else None
    decided = sum(table.wins) / table.experiment.deals
    return [
        {
            "players": table.players,
            "strategy": table.strategy,
            "seat": seat,
            "position": ordinal(seat),
            **rate.row(),
            "verdict": verdict(gap, lab.tolerance),
            "games_needed": games_to_decide(gap, lab.tolerance) if verdict(gap, lab.tolerance) == UNDECIDED else None,
            "table_verdict": verdict(table.worst, lab.tolerance),
            "no_winner": 1 - decided,
            "exact": exact[seat] if exact else None,
            "reference": decided / table.players,
            "unit": RATE,
        }
        for seat, (rate, gap) in enumerate(zip(table.rates, table.gaps, strict=True))
    ]


def seat_chart(title: str, tolerance: float) -> Chart:
    templates = ("$position", "$strategy", "$players players")
    return Chart("columns", title, "wins in 100 games", *templates, reference="fair share", tolerance=tolerance)


def _count_finding(lab: Lab, tables: Sequence[Seats]) -> Finding:
    main = next(table for table in tables if table.strategy == lab.main.name)
    outcome, furthest = verdict(main.worst, lab.tolerance), main.furthest_seat
    text = f"{main.players} players: {outcome}. The first player wins {in_100(main.rates[0])}"
    if furthest:
        text += f" and the {ordinal(furthest)} {100 * main.rates[furthest].value:.1f}"
    text += f"; {fair_share(main.players)} would be fair."
    if outcome == UNDECIDED:
        text += f" About {games_to_decide(main.worst, lab.tolerance):,} games would settle it."
    no_winner = 1 - sum(main.wins) / main.experiment.deals
    if no_winner >= _NOTABLE_NO_WINNER:
        text += f" {100 * no_winner:.1f} games in 100 have no winner."
    if exact := lab.exact(main.job.rules):
        text += f" With perfect play the first player wins exactly {100 * exact[0]:.2f}."
    finding = across_levels(text, {table.strategy: table.answer(lab.tolerance) for table in tables})
    ahead, behind = ([table.strategy for table in tables if table.gaps[0].sign == sign] for sign in (1, -1))
    if ahead and behind and finding.status != DEPENDS:
        flip = f"Going first helps for {listed(ahead)} but hurts for {listed(behind)}."
        all_fair = all(table.answer(lab.tolerance) == FAIR for table in tables)
        return Finding(text, finding.status if all_fair else DEPENDS, f"{finding.because} {flip}")
    return finding


def _overview(lab: Lab, mains: Sequence[Seats], findings: Sequence[Finding]) -> tuple[str, Finding]:
    by_verdict = {
        kind: [each.players for each in mains if verdict(each.worst, lab.tolerance) == kind]
        for kind in (UNFAIR, FAIR, UNDECIDED)
    }
    parts = [f"{kind} with {counts_text(counts)} players" for kind, counts in by_verdict.items() if counts]
    title = f"The seats are {'; '.join(parts)}"
    worst = max(mains, key=lambda table: table.worst.low)
    seat = worst.furthest_seat
    text = (
        f"Between {lab.main.name} players, {title[0].lower()}{title[1:]}. The largest gap is with {worst.players}:"
        f" the {ordinal(seat)} player wins {in_100(worst.rates[seat])},"
        f" where {fair_share(worst.players)} would be fair."
    )
    statuses = {
        kind: [each.players for each, found in zip(mains, findings, strict=True) if found.status == kind]
        for kind in (DEPENDS, UNCONFIRMED, HOLDS)
    }
    status = next(kind for kind, counts in statuses.items() if counts)
    because = {
        DEPENDS: f"With {counts_text(statuses[DEPENDS])} players the verdict depends on who plays.",
        UNCONFIRMED: f"With {listed(statuses[UNCONFIRMED])} players it is not yet confirmed at three skill levels.",
        HOLDS: "Each verdict holds at three or more skill levels.",
    }
    return f"{title} ({lab.main.name} play)", Finding(text, status, because[status])


def study(lab: Lab, seconds: float) -> list[Section]:
    by_count: list[list[Seats]] = []
    for rules in lab.tables(lab.game.player_counts):
        everyone = bool(lab.request.players or lab.request.strategies) or rules.players in usual_players(lab.game)
        levels = [player for player in lab.levels(rules) if everyone or player.speed > _TOO_SLOW_FOR_EVERY_COUNT]
        by_count.append([Seats(lab.alike(rules, player), Experiment(lab.share_of_time(player))) for player in levels])
    tables = [table for tables in by_count for table in tables]
    lab.play([table.experiment for table in tables], seconds)
    findings = [_count_finding(lab, tables) for tables in by_count]
    mains = [table for table in tables if table.strategy == lab.main.name]
    title, overview = _overview(lab, mains, findings)
    unfair = [str(table.players) for table in mains if verdict(table.worst, lab.tolerance) == UNFAIR]
    fix = f"playtest balance {game_argument(lab.game)} -p {','.join(unfair)}"
    return [
        Section(
            "first-player",
            "Is going first unfair?",
            [overview, *findings] if len(findings) > 1 else findings,
            [row for table in tables for row in seat_rows(lab, table)],
            seat_chart(title, lab.tolerance),
            method=(
                "Every seat has the same bot, so only the seat differs. The seats are fair if every one is surely"
                f" within {100 * lab.tolerance:g} wins in 100 of an equal share,"
                " and unfair if one is surely beyond that."
            ),
            advice=f"Search for a small rule change that evens the seats: {fix}" if unfair and lab.game.levers else "",
            headline=True,
        )
    ]
