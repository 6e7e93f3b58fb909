"""The page on whether going first is unfair."""

import dataclasses
from collections.abc import Mapping, Sequence

from playtest.reports.findings.badges import CASUAL, Title, Wording, jointly, stated
from playtest.reports.findings.prose import capitalised, cell, counts_text
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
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
from playtest.reports.studies.catalogue import leading_players
from playtest.reports.studies.seats.judge import CountVerdict, SeatVerdicts, games_needed, surest_of
from playtest.reports.studies.seats.measure import SeatResults
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.objective import Objective

GAP_WORDING = Wording(UNFAIR, UNFAIR, FAIR, UNDECIDED)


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


def seat_chart(title: str, objective: Objective, tolerance: float) -> Chart:
    """Describe a chart of a `seat_table` whose rows have been given a `level`."""
    templates = ("$position", "$level", "$players players")
    if objective.is_for_payouts:
        return Chart("columns", title, f"extra {Scale(objective).noun}", *templates, reference="fair share")
    return Chart("bars", title, "wins in 100 games", *templates, reference="fair share", tolerance=tolerance)


def _who(side: int, objective: Objective) -> str:
    return f"the {ordinal(side)} {objective.side_noun}"


def _evidence(count: CountVerdict, exact: Sequence[float] | None) -> str:
    standings = count.seating.standings
    objective = standings[0].objective
    text = f". {capitalised(_who(0, objective))} {standing_text(standings[0])}."
    if count.surest and count.sides[count.surest] == UNFAIR:
        verb, result = "gains" if objective.is_for_payouts else "wins", standings[count.surest].result.value
        text += f" The {ordinal(count.surest)} {verb} {Scale(objective).factor * result:.1f}."
    if count.games_to_settle:
        proviso = ", if the two masters agree" if standings[0].has_twins else ""
        text += f" About {count.games_to_settle:,} games should settle it{proviso}."
    if count.is_disputed:
        text += " The two masters, which were trained apart, disagree here, so more games would not settle it."
    if exact is not None:
        text += f" With perfect play the first player wins exactly {100 * exact[0]:.2f}."
    return text


def count_finding(count: CountVerdict, title: Title = str, exact: Sequence[float] | None = None) -> Finding:
    objective = count.seating.standings[0].objective
    wording, quantity = GAP_WORDING, "The largest gap"
    if count.verdict == UNFAIR:
        who = _who(count.surest, objective)
        wording = Wording(f"unfair, in favour of {who}", f"unfair to {who}", FAIR, UNDECIDED)
        quantity = f"{who.capitalize()}'s {'gain' if objective.is_for_payouts else 'share'}"
    subject, evidence, factor = f"{count.seating.players} players:", _evidence(count, exact), Scale(objective).factor
    return stated(count.claim, subject, wording, evidence, title=title, quantity=quantity, factor=factor)


def _verdicts_text(by_count: Mapping[int, str]) -> str:
    counts = {kind: [count for count in by_count if by_count[count] == kind] for kind in (UNFAIR, FAIR, UNDECIDED)}
    return "; ".join(f"{kind} with {counts_text(each)} players" for kind, each in counts.items() if each)


def _main_verdicts_text(verdicts: SeatVerdicts) -> str:
    return _verdicts_text({count: each.verdict for count, each in verdicts.by_count.items()})


def _answer(verdicts: SeatVerdicts) -> str:
    if not (unfair := verdicts.unfair_sides):
        return "Not clear yet." if verdicts.counts_that_are(UNDECIDED) else "No."
    firsts = {seating.standings[0].gap.sign for seating, side in unfair if side == 0}
    if len(firsts) == 1:
        return f"Yes: going first is {'an advantage' if firsts == {1} else 'a handicap'}."
    seating, side = surest_of(unfair)
    who = f"the {ordinal(side)} of {seating.players}"
    if seating.standings[side].objective.teams:
        who = f"the {ordinal(side)} team with {seating.players} players"
    return f"It depends on the seat and the player count, most of all for {who}."


def _overview(verdicts: SeatVerdicts, bots: Bots) -> Finding:
    own, casual = _main_verdicts_text(verdicts), _verdicts_text(verdicts.casual)
    text = f"{_answer(verdicts)} With {bots.title(bots.main.name)} play, the seats are {own}."
    if casual == own:
        text += f" So they are with {CASUAL} play."
    elif casual:
        text += f" With {CASUAL} play, they are {casual}."
    return jointly(text, {str(count): each.claim for count, each in verdicts.by_count.items()}, " players", bots.title)


def _no_winner_text(bots: Bots) -> str:
    return f"With {bots.title(bots.main.name)} play, no game had a winner, whoever went first."


def _listing(rows: Sequence[Row], main: str, objective: Objective) -> list[list[str]]:
    """List the first seat at each count, or every seat of the only one."""
    mains, casual = rows_where(rows, strategy=main), rows_where(rows, strategy=CASUAL)
    levels = {row["strategy"]: row["level"] for row in (*mains, *casual, *reversed(rows))}
    firsts, noun = rows_where(mains, seat=0), Scale(objective).noun

    def figures(row: Row) -> list[str]:
        same = (row_where(rows, strategy=name, players=row["players"], seat=row["seat"]) for name in levels)
        return [f"{100 * row['reference']:.3g}", *(cell(each, signed=objective.is_for_payouts) for each in same)]

    if len(firsts) > 1:
        headings = [f"{_who(0, objective)}'s {noun}", "the seats are"]
        lines = [[f"{row['players']} players", row["table_verdict"], *figures(row)] for row in firsts]
    else:
        headings, lines = [noun, "verdict"], [[row["position"], row["verdict"], *figures(row)] for row in mains]
    return [[*headings, "fair share", *levels.values()], *lines]


def _score(verdicts: SeatVerdicts, rows: Sequence[Row], request: Request, counts: Sequence[int]) -> Score:
    bots, objective = request.bots, request.game.objective
    text, level = f"The seats are {_main_verdicts_text(verdicts)}.", bots.title(bots.main.name)
    if verdicts.counts_that_are(UNFAIR):
        label, tone, text = "Unfair", BAD, f"{capitalised(_answer(verdicts).removeprefix('Yes: '))} {text}"
    elif verdicts.counts_that_are(UNDECIDED):
        label, tone = "Not clear yet", PLAIN
    else:
        label, tone = "Fair", GOOD
    if verdicts.nobody_wins:
        label, text = "Nobody wins", _no_winner_text(bots)
    if objective.is_for_payouts:  # a gain may be below zero, which the scorecard's bars cannot show
        return Score("Seats", label, tone, text, level=level)
    bars = bars_by_players(rows_where(rows, seat=0), bots.main.name, counts)
    caption = f"{capitalised(_who(0, objective))}'s wins in 100"
    return Score("Seats", label, tone, text, caption, bars, "fair share", level)


def _advice(verdicts: SeatVerdicts) -> str:
    if verdicts.counts_that_are(UNFAIR):
        return "Change what the seats start with, or have everyone take turns to go first."
    if verdicts.nobody_wins:
        return "No seat won a game between these bots. If good players are meant to get a result, change the rules."
    if any(each.is_disputed for each in verdicts.by_count.values()):
        return (
            "Change nothing yet: the answer depends on how the game is played. Try a bot that has trained for longer."
        )
    if verdicts.counts_that_are(UNDECIDED):
        return "Play more games before you change anything."
    return "Leave the start as it is."


def _method(objective: Objective, tolerance: float) -> str:
    scale = Scale(objective)
    if objective.is_for_payouts:
        fair = f"{scale.factor * tolerance:g} {scale.noun} of the average"
    else:
        fair = f"{100 * tolerance:g} in 100 of an equal share of the decided games"
    text = (
        "Every seat has the same bot, so only the seat differs. The seats are fair if every one is surely"
        f" within {fair}, and unfair if one is surely beyond that."
    )
    if objective.teams:
        text += " Teams are numbered by who sits first, and each has the same fair share, whatever its size."
    if objective.can_be_shared and not objective.is_for_payouts:
        text += " A shared win counts in equal parts."
    return text


def page(request: Request, found: SeatResults, verdicts: SeatVerdicts) -> Section:
    bots, objective = request.bots, request.game.objective
    by_count = [count_finding(each, bots.title, found.exact.get(count)) for count, each in verdicts.by_count.items()]
    findings, details = ([_overview(verdicts, bots)], by_count) if len(by_count) > 1 else (by_count, [])
    if verdicts.nobody_wins:
        findings = [Finding(_no_winner_text(bots)), *findings]
    unfair = verdicts.counts_that_are(UNFAIR)
    fix = request.follow_up("balance", unfair) if unfair and request.game.levers else ""
    leading = leading_players(request.game, list(verdicts.by_count))
    rows = bots.titled(seat_table(found.seatings, request.tolerance))
    if objective.is_for_payouts:
        title = "What each seat gains"
    else:
        title = f"How often each of the {'teams' if objective.teams else 'seats'} wins"
    chart = seat_chart(title, objective, request.tolerance)
    return Section(
        "first-player",
        "Is going first unfair?",
        findings,
        rows,
        dataclasses.replace(chart, only={"strategy": bots.shown, "players": leading}),
        method=_method(objective, request.tolerance),
        advice=_advice(verdicts),
        headline=True,
        listing=_listing(rows, bots.main.name, objective),
        details=details,
        commands=commands({"Search for a small rule change that evens the seats": fix}),
        score=_score(verdicts, rows, request, leading),
    )
