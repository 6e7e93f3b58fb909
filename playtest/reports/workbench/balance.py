"""Changes that a designer would print, which make the seats fair."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import Topic, basic_figures
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import UNFAIR
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.reports.studies.headlines.page import shifts_section
from playtest.reports.studies.seats.judge import judge as judge_seats
from playtest.reports.studies.seats.measure import SeatResults
from playtest.reports.workbench import fixes as fixing
from playtest.reports.workbench.candidates import Candidate, Tryout
from playtest.reports.workbench.fix_pages import balance_section, finalists_section
from playtest.reports.workbench.fix_verdicts import Found
from playtest.reports.workbench.fixes import MOST_OFFERED, Confirmation, Fix, gap_of
from playtest.reports.workbench.proposals import Proposal, at_every_count
from playtest.reports.workbench.variations import Vary
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game

SECONDS = 50
_SEARCH_SHARE, _OFFERS_SHARE, _SIDE_SHARE, _CONFIRM_SHARE = 0.42, 0.2, 0.14, 0.24
_WORTH_CHANGING = 0.25  # of the tolerance


def file_names(stem: str = "balanced") -> list[str]:
    """Name the file for each fix's rules, the best first."""
    return [f"{stem}.toml", *(f"{stem}-{place}.toml" for place in range(2, MOST_OFFERED + 1))]


def report_stem(game: Game) -> str:
    return f"{game.name}-fix"


def files_of_fixes(stem: str = "balanced") -> list[str]:
    """Name all that may be written: each fix's rules, and any deck beside them."""
    return [each for name in file_names(stem) for each in (name, name.replace(".toml", "-deck.csv"))]


def _find(
    request: Request,
    size: Size,
    play: Play,
    finalists: Sequence[Candidate],
    topics: Sequence[Topic],
    before: Sequence[Seating] = (),
) -> tuple[Found, list[Section]]:
    """`before` has the seats as they are, if those have been measured already.

    The best change is then confirmed at each of those player counts, though the search may have used fewer.
    """
    bots, levels, offers = request.bots, _levels(request), fixing.offered(finalists, request.tolerance)
    changes = [each.proposal for each in offers]
    today = [] if before or not changes[0].sentence else [Proposal(request.rule_sets())]
    names, shifts = [player.name for player in levels], None
    if changes[0].sentence:
        shifts = fixing.side_effects(request, size.part(_SIDE_SHARE), play, changes, topics)

    def measured(offer: Candidate, tryouts: list[Tryout]) -> Fix:
        moved = where(shifts.rows if shifts else [], change=offer.proposal.sentence)
        gap = gap_of(bots, offer.proposal, [each.seating for each in tryouts], names)
        return Fix(dataclasses.replace(offer, gap=gap), tryouts, moved, offer)

    seats = fixing.side_by_side(request, size.part(_OFFERS_SHARE), play, [*changes, *today], levels)
    first, *others = fixing.in_order(list(map(measured, offers, seats)), bots.main.name, request.tolerance)
    if before:
        request = dataclasses.replace(request, players=tuple(sorted({each.players for each in before})))

    def looked_at(fix: Fix, among: int) -> tuple[Fix, Confirmation]:
        offer = dataclasses.replace(fix.searched, proposal=at_every_count(fix.proposal, request.rule_sets()))
        share = dataclasses.replace(size.part(_CONFIRM_SHARE), progress=size.progress * _CONFIRM_SHARE / 2)
        confirmation = Confirmation(request, share, play, offer.proposal, levels, among)
        return measured(offer, confirmation.first_look()), confirmation

    first, confirmation = looked_at(first, 1)
    hopeful = [each for each in others if each.candidate.gap.low <= request.tolerance]
    if first.candidate.gap.value > request.tolerance and hopeful:
        # The search is rough, so if its choice now looks unfair, the runner-up may have been the better.
        second, of_second = looked_at(hopeful[0], 2)
        gain = fixing.average_gap(bots, first, names) - fixing.average_gap(bots, second, names)
        if gain > _WORTH_CHANGING * request.tolerance:
            others = [first, *(each for each in others if each is not hopeful[0])]
            first, confirmation = second, of_second
    first = measured(first.searched, confirmation.second_look(first.tryouts))
    before = before or [each.seating for each in (seats[-1] if today else first.tryouts)]
    found = Found(request, names, [first, *others], before)
    if not shifts:
        return found, []
    own = dataclasses.replace(shifts, rows=first.shifts)
    return found, [shifts_section("side-effects", "What else does the first change move?", own, bots)]


def _levels(request: Request) -> list[Player]:
    originals, bots = request.rule_sets(), request.bots
    solved = not request.strategies and len(originals) == 1 and bots.exact(originals[0])
    return [*bots.chosen, *bots.beside, *([bots.load(bots.roster.perfect)] if solved else [])]


def balance(request: Request, size: Size, play: Play, vary: Vary) -> list[Section]:
    if "players" in vary:
        raise InputError("balance cannot vary players: list the counts with --players.")
    finalists = fixing.search(request, size.part(_SEARCH_SHARE), play, _levels(request), vary)
    found, side_effects = _find(request, size, play, finalists, topics_of(request.game))
    return [balance_section(found, file_names()), finalists_section(request, finalists), *side_effects]


def fix_for_report(request: Request, size: Size, play: Play, seats: SeatResults) -> list[Section]:
    """Run a short search, if the report has found some seats unfair."""
    verdicts = judge_seats(seats, request.bots.main.name, request.tolerance)
    unfair = sorted(verdicts.counts_that_are(UNFAIR))
    if not unfair or not request.game.levers:
        return []
    played, usual = sorted(verdicts.by_count), studies_of(request.game).usual_players
    counts = [count for count in played if count in usual] if set(unfair) & set(usual) else unfair[:1]
    request = dataclasses.replace(request, players=tuple(counts))
    # With several levers, a second race tries pairs of rules. With only one, it tries larger steps.
    rounds = 1 if request.game.levers[1:] else 2
    finalists = fixing.search(request, size.part(_SEARCH_SHARE), play, _levels(request), {}, rounds)
    topics = [Topic("games", basic_figures), *studies_of(request.game).topics]
    found, _ = _find(request, size, play, finalists, topics, seats.seatings)
    return [dataclasses.replace(balance_section(found, file_names(report_stem(request.game))), data={})]
