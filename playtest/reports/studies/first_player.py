"""Is going first unfair? Each seat's win rate between identical bots."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.claims import CASUAL, Band, Claim, Wording, casual_beside, jointly
from playtest.reports.findings.prose import capitalised, cell, counts_text
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import (
    BAD,
    GOOD,
    PLAIN,
    Finding,
    Row,
    Score,
    Section,
    commands,
    row_where,
    rows_where,
)
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.fairness import games_to_settle, largest_gap, standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats, seat_chart, who_sits, with_second_look
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR
from playtest.reports.studies.catalogue import leading_players, usual_players
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.model.rules import Rules

_TOO_SLOW_FOR_EVERY_COUNT = 2000
_FIRST_LOOK, _SECOND_LOOK = 1.3, 2.0  # as multiples of half the study's time; the second for each of up to two counts


def _surest_seat(seats: Sequence[Row]) -> int:
    """The one most surely away from its fair share. With two players, the second only mirrors the first."""
    gaps = [standing_in(row).gap for row in seats]
    told = [index for index, row in enumerate(seats) if (standing_in(row).players, row["seat"]) != (2, 1)] or range(
        len(seats)
    )
    return max(told, key=lambda index: max(gaps[index].low, -gaps[index].high))


def _evidence(seats: Sequence[Row], exact: Sequence[float] | None, tolerance: float) -> str:
    standings, other = [standing_in(row) for row in seats], _surest_seat(seats)
    text = f". {capitalised(who_sits(seats[0]))} wins {standings[0].text()}."
    if other and seats[other]["verdict"] == UNFAIR:
        text += f" The {seats[other]['position']} wins {100 * seats[other]['estimate']:.1f}."
    undecided, adjusted = seats[0]["table_verdict"] == UNDECIDED, bool(seats[0].get("adjusted"))
    if undecided and (games := games_to_settle(standings, tolerance, len(seats), adjusted)):
        text += f" About {games:,} games should settle it."
    return text if exact is None else f"{text} With perfect play the first player wins exactly {100 * exact[0]:.2f}."


def seat_claim(rows: Sequence[Row], main: str, tolerance: float, exact: Sequence[float] | None = None) -> Claim:
    """Of one player count. Unfairness is a claim about one seat, so that a level cannot agree the other way round."""
    by_level = {name: rows_where(rows, strategy=name) for name in dict.fromkeys(row["strategy"] for row in rows)}
    seats, subject = by_level[main], f"{rows[0]['players']} players:"
    evidence = _evidence(seats, exact, tolerance)
    if seats[0]["table_verdict"] != UNFAIR:
        gaps = {name: largest_gap([standing_in(row) for row in own]) for name, own in by_level.items()}
        wording = Wording(UNFAIR, UNFAIR, FAIR, UNDECIDED)
        return Claim(subject, wording, gaps, main, Band(0, tolerance), evidence, quantity="The largest gap")
    seat = _surest_seat(seats)
    who = who_sits(seats[seat])
    shares = {name: standing_in(own[seat]).share for name, own in by_level.items()}
    wording = Wording(f"unfair, in favour of {who}", f"unfair to {who}", FAIR, UNDECIDED)
    band = Band.around(tolerance, standing_in(seats[seat]).even)
    return Claim(subject, wording, shares, main, band, evidence, quantity=f"{who.capitalize()}'s share")


def _verdicts_text(mains: Sequence[Row]) -> str:
    counts = {
        kind: [row["players"] for row in rows_where(mains, seat=0, table_verdict=kind)]
        for kind in (UNFAIR, FAIR, UNDECIDED)
    }
    return "; ".join(f"{kind} with {counts_text(each)} players" for kind, each in counts.items() if each)


def _overview(mains: Sequence[Row], casual: Sequence[Row], claims: dict[int, Claim], bots: Bots) -> Finding:
    text = f"{_answer(mains)} With {bots.title(bots.main.name)} play, the seats are {_verdicts_text(mains)}."
    if casual:
        is_alike = _verdicts_text(casual) == _verdicts_text(mains)
        text += (
            f" So they are with {CASUAL} play."
            if is_alike
            else f" With {CASUAL} play, they are {_verdicts_text(casual)}."
        )
    return jointly(text, {str(players): claim for players, claim in claims.items()}, " players", bots.title)


def _nobody_wins(mains: Sequence[Row]) -> bool:
    return all(row["no_winner"] == 1 for row in mains)


def _no_winner_text(bots: Bots) -> str:
    return f"With {bots.title(bots.main.name)} play, no game had a winner, whoever went first."


def _answer(mains: Sequence[Row]) -> str:
    if unfair := rows_where(mains, verdict=UNFAIR):
        row = unfair[_surest_seat(unfair)]
        firsts = {standing_in(each).gap.sign for each in rows_where(unfair, seat=0)}
        if len(firsts) == 1:
            return f"Yes: going first is {'an advantage' if firsts == {1} else 'a handicap'}."
        return (
            f"It depends on the seat and the player count, most of all for the {row['position']} of {row['players']}."
        )
    return "Not clear yet." if rows_where(mains, table_verdict=UNDECIDED) else "No."


def _listing(rows: Sequence[Row], main: str) -> list[list[str]]:
    """The first seat at each count, or every seat of the only one."""
    mains = rows_where(rows, strategy=main)
    levels = {row["strategy"]: row["level"] for row in (*mains, *casual_beside(rows, main), *reversed(rows))}
    firsts, heading = rows_where(mains, seat=0), f"{who_sits(mains[0])}'s wins in 100"
    lines = [
        [
            f"{row['players']} players" if firsts[1:] else row["position"],
            row["table_verdict" if firsts[1:] else "verdict"],
            f"{100 * row['fair_share']:.3g}",
            *(cell(row_where(rows, strategy=name, players=row["players"], seat=row["seat"])) for name in levels),
        ]
        for row in (firsts if firsts[1:] else mains)
    ]
    return [
        [
            heading if firsts[1:] else "wins in 100",
            "the seats are" if firsts[1:] else "verdict",
            "fair share",
            *levels.values(),
        ],
        *lines,
    ]


def _score(rows: Sequence[Row], bots: Bots, counts: Sequence[int]) -> Score:
    mains = rows_where(rows, strategy=bots.main.name)
    found = {row["table_verdict"] for row in mains}
    verdict, tone = (
        ("Unfair", BAD) if UNFAIR in found else ("Not clear yet", PLAIN) if UNDECIDED in found else ("Fair", GOOD)
    )
    answer = _answer(mains).removeprefix("Yes: ") if UNFAIR in found else ""
    text = f"{capitalised(answer)} The seats are {_verdicts_text(mains)}.".strip()
    if _nobody_wins(mains):
        verdict, text = "Nobody wins", _no_winner_text(bots)
    return Score(
        "Seats",
        verdict,
        tone,
        text,
        f"{capitalised(who_sits(mains[0]))}'s wins in 100",
        bars_by_players(rows_where(rows, seat=0), bots.main.name, counts),
        "fair share",
        bots.title(bots.main.name),
    )


def _advice(mains: Sequence[Row]) -> str:
    if rows_where(mains, table_verdict=UNFAIR):
        return "Change what the seats start with, or have everyone take turns to go first."
    if _nobody_wins(mains):
        return "No seat won a game between these bots. If good players are meant to get a result, change the rules."
    undecided = rows_where(mains, table_verdict=UNDECIDED)
    return "Play more games before you change anything." if undecided else "Leave the start as it is."


def _measure(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules]) -> list[Row]:
    """A learned bot is slow, so it plays few games, and then more on fresh deals where there is no verdict yet."""
    bots = request.bots
    looks = size.looks if bots.main.is_learned else 1
    experiments = [
        Seats(alike(rules, player, request.seed), request, bots.weight(player), looks if player is bots.main else 1)
        for rules in rule_sets
        for player in bots.levels(rules)
        if player.speed > _TOO_SLOW_FOR_EVERY_COUNT
        or player is bots.main
        or request.players
        or request.strategies
        or rules.players in usual_players(request.game)
    ]
    rows = play(experiments, size.part(1 / looks).scaled(_FIRST_LOOK if looks > 1 else 1)).rows()
    undecided = {row["players"] for row in rows_where(rows, strategy=bots.main.name, table_verdict=UNDECIDED)}
    if looks == 1 or not undecided:
        return rows
    seed = fresh_seed(request.seed, "second look")
    again = [
        Seats(alike(rules, bots.main, seed), request, among=looks) for rules in rule_sets if rules.players in undecided
    ]
    later = play(again, size.part(1 / looks).scaled(_SECOND_LOOK * min(len(again), 2))).rows()
    return with_second_look(rows, later)


def study(request: Request, size: Size, play: Play) -> list[Section]:
    bots, rule_sets = request.bots, request.rule_sets(request.game.player_counts)
    rows = _measure(request, size, play, rule_sets)
    claims = {
        rules.players: seat_claim(
            rows_where(rows, players=rules.players), bots.main.name, request.tolerance, bots.exact(rules)
        )
        for rules in rule_sets
    }
    mains = rows_where(rows, strategy=bots.main.name)
    findings = [claim.finding(bots.title) for claim in claims.values()]
    unfair = [row["players"] for row in rows_where(mains, seat=0, table_verdict=UNFAIR)]
    fix = request.follow_up("balance", unfair) if unfair and request.game.levers else ""
    leading, rows = leading_players(request.game, list(claims)), bots.titled(rows)
    answers = [_overview(mains, casual_beside(rows, bots.main.name), claims, bots)] if findings[1:] else findings
    chart = seat_chart(
        f"How often each of the {'teams' if request.game.objective.teams else 'seats'} wins", request.tolerance
    )
    return [
        Section(
            "first-player",
            "Is going first unfair?",
            [Finding(_no_winner_text(bots))] * _nobody_wins(mains) + answers,
            rows,
            dataclasses.replace(chart, only={"strategy": bots.shown, "players": leading}),
            method=(
                "Every seat has the same bot, so only the seat differs. The seats are fair if every one is surely"
                f" within {100 * request.tolerance:g} in 100 of an equal share of the decided games,"
                " and unfair if one is surely beyond that."
                + " Teams are numbered by who sits first, and each has the same fair share, whatever its size."
                * bool(request.game.objective.teams)
                + " A shared win counts in equal parts." * request.game.objective.can_be_shared
            ),
            advice=_advice(mains),
            headline=True,
            listing=_listing(rows, bots.main.name),
            details=findings if findings[1:] else [],
            commands=commands({"Search for a small rule change that evens the seats": fix}),
            score=_score(rows, bots, leading),
        )
    ]
