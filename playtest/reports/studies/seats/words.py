"""The page on whether going first is unfair."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.badges import jointly
from playtest.reports.findings.prose import capitalised, cell, counted, with_players
from playtest.reports.findings.scales import Scale, fair_text, standing_columns, standing_text
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import (
    BAD,
    GOOD,
    PLAIN,
    Chart,
    Finding,
    Row,
    Score,
    Section,
    commands,
    row_where,
    rows_where,
)
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR, verdict
from playtest.reports.statistics.rows import grouped
from playtest.reports.statistics.standings import fair_share
from playtest.reports.studies.catalogue import leading_players
from playtest.reports.studies.seats.judge import CountVerdict, SeatVerdicts, games_needed
from playtest.reports.studies.seats.measure import SeatResults
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.objective import Objective


def seat_table(seatings: Sequence[Seating], tolerance: float) -> list[Row]:
    """Make a row for each side of each seating."""
    rows = []
    for seating in seatings:
        for side, standing in enumerate(seating.standings):
            row = {"players": seating.players, "strategy": seating.strategy, "seat": side, "position": ordinal(side)}
            row |= standing_columns(standing)
            if standing.objective.teams:
                row["teams"] = len(seating.standings)
            row |= {"verdict": verdict(standing.gap, tolerance), "games_needed": games_needed(seating, side, tolerance)}
            row |= {"table_verdict": verdict(seating.largest_gap, tolerance), "adjusted": seating.is_adjusted}
            rows.append({**row, "exact": seating.exact[side] if seating.exact else None})
    return rows


def seats_title(objective: Objective) -> str:
    if objective.is_for_payouts:
        return "What each seat gains"
    return f"How often each of the {'teams' if objective.teams else 'seats'} wins"


def seat_chart(title: str, objective: Objective, tolerance: float) -> Chart:
    """Describe a chart of a `seat_table` whose rows have been given a `level`."""
    templates = ("$position", "$level play", "$players players")
    if objective.is_for_payouts:
        return Chart("columns", title, f"extra {Scale(objective).noun}", *templates, reference="fair share")
    return Chart("bars", title, "wins in 100 games", *templates, reference="fair share", tolerance=tolerance)


def _who(side: int, objective: Objective) -> str:
    return f"the {ordinal(side)} {objective.side_noun}"


def _verdict_text(count: CountVerdict) -> str:
    """Say what was found at one player count, in words that "with 2 players" can follow."""
    if count.verdict != UNFAIR:
        return "the seats are fair" if count.verdict == FAIR else "it is not clear yet whether the seats are fair"
    side, standing = count.side, count.seating.standings[count.side]
    effect = "an advantage" if standing.gap.sign > 0 else "a handicap"
    return f"going first is {effect}" if side == 0 else f"{_who(side, standing.objective)} has {effect}"


def _figure(count: CountVerdict, exact: Sequence[float] | None) -> str:
    """Give one player count's figure, and any doubt about it."""
    standings, players = count.seating.standings, counted(count.seating.players, "players")
    text = f"With {players} {_who(count.side, standings[0].objective)} {standing_text(standings[count.side])}."
    if count.games_to_settle:
        proviso = ", if the best bot's two copies agree" if standings[0].has_twins else ""
        text += f" About {count.games_to_settle:,} games should settle it{proviso}."
    if count.is_disputed:
        text += " Two copies of the best bot, which were trained apart, disagree here. More games would not settle it."
    if exact is not None:
        text += f" With perfect play the first player wins exactly {100 * exact[0]:.2f}."
    return text


def _told_count(verdicts: SeatVerdicts, usual: int) -> int:
    """The answer gives the figure of an unfair count if there is one, and of the usual count if it can."""
    counts = verdicts.counts_that_are(UNFAIR) or verdicts.counts_that_are(UNDECIDED) or list(verdicts.by_count)
    return usual if usual in counts else counts[0]


def _answer(verdicts: SeatVerdicts, figure: str, bots: Bots) -> Finding:
    in_order = sorted(verdicts.by_count.values(), key=lambda each: (UNFAIR, FAIR, UNDECIDED).index(each.verdict))
    first, *others = (
        f"{text} {with_players(each.seating.players for each in own)}."
        for text, own in grouped(in_order, _verdict_text).items()
    )
    if len(verdicts.by_count) == 1:
        figure = capitalised(figure.partition(" players ")[2])
    text = " ".join([f"In {bots.play}, {first}", *map(capitalised, others), figure])
    return jointly(
        text, {str(count): each.claim for count, each in verdicts.by_count.items()}, bots.titles, with_players
    )


def _no_winner_text(bots: Bots) -> str:
    return f"In {bots.play}, no game had a winner, whoever went first."


def _listing(rows: Sequence[Row], bots: Bots, objective: Objective) -> tuple[str, list[list[str]]]:
    """List the first seat at each count, or every seat of the only one. Return a caption too."""
    mains, noun = rows_where(rows, strategy=bots.main.name), Scale(objective).noun
    levels = {name: title for name, title in bots.titles.items() if rows_where(rows, strategy=name)}

    def figures(row: Row) -> list[str]:
        same = (row_where(rows, strategy=name, players=row["players"], seat=row["seat"]) for name in levels)
        even = 0 if objective.is_for_payouts else fair_share(1.0, len(objective.sides(row["players"])))
        return [fair_text(row["reference"], even), *(cell(each, signed=objective.is_for_payouts) for each in same)]

    if len(firsts := rows_where(mains, seat=0)) > 1:
        caption, headings = f"{capitalised(_who(0, objective))}'s {noun}", ["players", "the seats are"]
        lines = [[f"{row['players']} players", row["table_verdict"], *figures(row)] for row in firsts]
    else:
        caption, headings = f"Each {objective.side_noun}'s {noun}", [objective.side_noun, "verdict"]
        lines = [[row["position"], row["verdict"], *figures(row)] for row in mains]
    return caption, [[*headings, "fair share", *(f"{title} play" for title in levels.values())], *lines]


def _score(verdicts: SeatVerdicts, rows: Sequence[Row], request: Request, counts: Sequence[int]) -> Score:
    bots, objective = request.bots, request.game.objective
    if verdicts.nobody_wins:
        label, tone = "Nobody wins", PLAIN
    elif unfair := verdicts.counts_that_are(UNFAIR):
        label, tone = "Unfair" if len(unfair) == len(verdicts.by_count) else f"Unfair {with_players(unfair)}", BAD
    elif verdicts.counts_that_are(UNDECIDED):
        label, tone = "Not clear yet", PLAIN
    else:
        label, tone = "Fair", GOOD
    if objective.is_for_payouts:  # a gain may be below zero, which the scorecard's bars cannot show
        return Score("Seats", label, tone)
    bars = bars_by_players(rows_where(rows, seat=0), bots.main.name, counts)
    caption = f"{capitalised(_who(0, objective))}'s wins in 100"
    return Score("Seats", label, tone, caption, bars, "fair share", bots.title(bots.main.name))


def _advice(verdicts: SeatVerdicts) -> str:
    if verdicts.counts_that_are(UNFAIR):
        return "Give the weaker seats a head start, or have everyone take turns to go first."
    if verdicts.nobody_wins:
        return "No seat won a game between these bots. If good players are meant to get a result, change the rules."
    if any(each.is_disputed for each in verdicts.by_count.values()):
        return (
            "Change nothing yet: the answer depends on how the game is played. Try a bot that has trained for longer."
        )
    if verdicts.counts_that_are(UNDECIDED):
        return "Play more games before you change anything."
    return "Leave the start as it is."


def fairness_text(objective: Objective, tolerance: float) -> str:
    scale = Scale(objective)
    return f"Every {objective.side_noun} is surely within {scale.factor * tolerance:g} {scale.noun} of an equal share."


def _method(objective: Objective) -> str:
    text = "Every seat has the same bot, so only the seat differs. The seats are unfair if one is surely too far from"
    text += " an equal share." if objective.is_for_payouts else " an equal share of the games that have a winner."
    if objective.teams:
        text += " Teams are numbered by who sits first, and each has the same fair share, whatever its size."
    if objective.can_be_shared and not objective.is_for_payouts:
        text += " A shared win counts in equal parts."
    return text


def page(request: Request, found: SeatResults, verdicts: SeatVerdicts) -> Section:
    bots, objective = request.bots, request.game.objective
    figures = {count: _figure(each, found.exact.get(count)) for count, each in verdicts.by_count.items()}
    findings = [_answer(verdicts, figures.pop(_told_count(verdicts, request.game.default_players)), bots)]
    if verdicts.nobody_wins:
        findings = [Finding(_no_winner_text(bots))]
    unfair = verdicts.counts_that_are(UNFAIR)
    fix = request.follow_up("balance", unfair) if unfair and request.game.levers else ""
    leading = leading_players(request.game, list(verdicts.by_count))
    rows = bots.titled(seat_table(found.seatings, request.tolerance))
    chart, (caption, listing) = (
        seat_chart(seats_title(objective), objective, request.tolerance),
        _listing(rows, bots, objective),
    )
    return Section(
        "first-player",
        "Is going first unfair?",
        findings,
        rows,
        dataclasses.replace(chart, only={"strategy": bots.shown, "players": leading}),
        method=_method(objective),
        advice=_advice(verdicts),
        headline=True,
        listing=listing,
        caption=caption,
        terms={"Fair": fairness_text(objective, request.tolerance)},
        details=list(map(Finding, figures.values())),
        commands=commands({"Search for a small rule change that evens the seats": fix}),
        score=_score(verdicts, rows, request, leading),
    )
