"""Changes that a designer would print, which make the seats fair."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.findings.claims import Band, Claim, Wording
from playtest.reports.findings.prose import cell, changes_text, counts_text, in_100, listed, number
from playtest.reports.findings.sections import (
    RATE,
    Chart,
    Finding,
    Recommendation,
    Row,
    Section,
    row_where,
    rows_where,
)
from playtest.reports.measure.bench import Play
from playtest.reports.measure.fairness import fair_share
from playtest.reports.measure.figures import Topic, basic_figures
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import seat_chart
from playtest.reports.measure.shifts import shift_text
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR, estimate_in, verdict
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.reports.workbench import fixes as fixing
from playtest.reports.workbench.candidates import Candidate
from playtest.reports.workbench.compare import shifts_section
from playtest.reports.workbench.fixes import INSTANT, MOST_OFFERED, Fix, gap_of
from playtest.reports.workbench.proposals import Proposal
from playtest.reports.workbench.variations import Vary
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rule_files import rules_files

SECONDS = 50
_SEARCH_SHARE, _OFFERS_SHARE, _SIDE_SHARE, _CONFIRM_SHARE = 0.42, 0.2, 0.14, 0.24
_QUESTION = "Which rule change makes the seats fair?"
_TOLD_EFFECTS = 3


def file_names(stem: str = "balanced") -> list[str]:
    """Of each fix's rules, the best first."""
    return [f"{stem}{f'-{place}' * (place > 1)}.toml" for place in range(1, MOST_OFFERED + 1)]


def report_stem(game: Game) -> str:
    return f"{game.name}-fix"


def files_of_fixes(stem: str = "balanced") -> list[str]:
    """All that may be written: each fix's rules, and any deck beside them."""
    return [each for name in file_names(stem) for each in (name, name.replace(".toml", "-deck.csv"))]


@dataclass(frozen=True)
class _Found:
    request: Request
    names: list[str]
    """The strategies that a fix must suit."""
    fixes: list[Fix]
    before: Sequence[Row]
    """The seats under the rules as they are."""

    @property
    def counts(self) -> list[int]:
        return [rules.players for rules in self.fixes[0].proposal.rule_sets]

    @property
    def play(self) -> str:
        return f"{listed([self.request.bots.title(name) for name in self.names])} play"

    def outcome(self, fix: Fix) -> str:
        return verdict(fix.candidate.gap, self.request.tolerance)

    def gap(self, fix: Fix, name: str) -> Estimate:
        return gap_of(self.request.bots, fix.proposal, fix.seats, [name])

    @property
    def is_an_improvement(self) -> bool:
        """Whether the first fix surely leaves the seats fairer than they are."""
        return self.fixes[0].candidate.gap.high < self.gap_before(self.names).low and bool(
            self.fixes[0].proposal.sentence
        )

    def gap_before(self, names: Sequence[str]) -> Estimate:
        return gap_of(self.request.bots, Proposal(self.request.rule_sets()), self.before, names)


def _answer(found: _Found) -> str:
    best, tolerance = found.fixes[0], f"{100 * found.request.tolerance:g}"
    within = f"every seat within {tolerance} wins in 100 of a fair share"
    sentence, outcome = best.proposal.sentence, found.outcome(best)
    if outcome == FAIR:
        return f"A fix for {found.play}: {sentence}" if sentence else f"The seats are already fair for {found.play}."
    if found.is_an_improvement:
        if outcome == UNDECIDED:
            near = f"It brings every seat within {math.ceil(100 * best.candidate.gap.high)} wins in 100 of a fair share"
            return f"The best change for {found.play}: {sentence} {near}, and perhaps within {tolerance}."
        return f"The nearest to a fix for {found.play}: {sentence} It does not bring {within}."
    if not sentence:
        return f"No change is confirmed to bring {within}. The nearest: the rules as they are."
    return f"No change is confirmed to bring {within}. The nearest is not shown to be fairer than today: {sentence}"


def _seats_claim(found: _Found) -> Finding:
    best, bots, tolerance = found.fixes[0], found.request.bots, found.request.tolerance
    gaps = {name: found.gap(best, name) for name in found.names}
    hardest = max(gaps, key=lambda name: (gaps[name].low > tolerance, gaps[name].high))
    return Claim(
        f"On fresh deals with {counts_text(found.counts)} players and {bots.title(hardest)} play, the seats are",
        Wording(UNFAIR, UNFAIR, FAIR, UNDECIDED),
        gaps,
        hardest,
        Band(0, tolerance),
        f": the largest gap from a fair share is {in_100(gaps[hardest], 'wins')}.",
        quantity="The largest gap",
    ).finding(bots.title)


def _exact_findings(found: _Found) -> list[Finding]:
    bots, best = found.request.bots, found.fixes[0].proposal
    pairs = zip(best.rule_sets, found.request.rule_sets(), strict=True)
    return [
        Finding(
            f"With perfect play the first player wins exactly {100 * after[0]:.2f} games in 100"
            + (f"; it was {100 * before[0]:.2f}." if best.sentence else ".")
        )
        for changed, original in pairs
        if (after := bots.exact(changed)) and (before := bots.exact(original))
    ]


def _costs(found: _Found, fix: Fix) -> list[str]:
    """Each follows "it"."""
    main, tolerance = found.request.bots.main.name, found.request.tolerance
    effects = sorted(fix.side_effects(main), key=lambda row: row["figure"] != INSTANT)
    costs = [f"moves {shift_text(row)}" for row in effects[:_TOLD_EFFECTS]]
    stakes = studies_of(found.request.game).stakes
    gaps = [
        (estimate_in(row, "stake") + -fair_share(1.0, row["players"]), row)
        for row in rows_where(fix.seats, strategy=main)
        if "stake" in row
    ]
    uneven = [row for gap, row in gaps if gap.sign and abs(gap.value) > tolerance]
    if stakes and uneven:
        share = f"about {number(100 * uneven[0]['stake'], 0)} in 100 of the {stakes.noun}"
        costs.append(f"leaves the first of {uneven[0]['players']} players {share}")
    return costs


def _cost_text(found: _Found, fix: Fix) -> str:
    costs = _costs(found, fix)
    return " ".join(f"It {cost}." for cost in costs) or "No side effect is shown."


def _instant_wins(fix: Fix) -> list[Finding]:
    return [
        Finding(
            f"Of 1,000 games, {1000 * row['before']:.0f} are won on the very first play today, and"
            f" {1000 * row['after']:.0f} with the first change."
        )
        for row in rows_where(fix.shifts, figure=INSTANT)
        if row["before"] or row["after"]
    ]


def _recommendation(found: _Found) -> list[Recommendation]:
    best, gap, main = found.fixes[0], found.fixes[0].candidate.gap, found.request.bots.main.name
    if not found.is_an_improvement:
        return []
    firsts = [
        f"{number(100 * old['estimate'], 0)} to {number(100 * new['estimate'], 0)} with {count}"
        + " players" * (count == found.counts[0])
        for count in found.counts
        if (old := row_where(found.before, players=count, strategy=main, seat=0))
        and (new := row_where(best.seats, players=count, strategy=main, seat=0))
    ]
    seats = {
        FAIR: "Every seat is then fair.",
        UNDECIDED: f"No seat is then more than {math.ceil(100 * gap.high)} from its fair share.",
        UNFAIR: f"One seat is still about {number(100 * gap.value, 0)} from its fair share.",
    }
    effect = f"The first player's wins in 100 go from {listed(firsts)}. {seats[found.outcome(best)]}"
    return [Recommendation(best.proposal.sentence, f"{effect} {_cost_text(found, best)}")]


def _advice(found: _Found) -> str:
    is_fair = found.outcome(found.fixes[0]) == FAIR
    if found.fixes[0].proposal.sentence and (is_fair or found.is_an_improvement):
        return "Try the first change at your own table before you print it."
    return "Leave the start as it is." if is_fair else "Print none of these yet: play more games, or try other options."


def _listing(found: _Found, files: Sequence[str]) -> list[list[str]]:
    def gaps(estimates: Sequence[Estimate]) -> list[str]:
        return [cell({**each.row(), "unit": RATE}) for each in estimates]

    headings = [f"gap, {found.request.bots.title(name)}" for name in found.names]
    lines = [["As the rules are", *gaps([found.gap_before([name]) for name in found.names]), "", ""]]
    lines += [
        [fix.proposal.sentence, *gaps([found.gap(fix, name) for name in found.names]), _cost_text(found, fix), file]
        for fix, file in zip(found.fixes, files, strict=False)
        if fix.proposal.sentence
    ]
    return [["change", *headings, "what else it does", "rules file"], *lines]


def _about(found: _Found, fix: Fix, file: str) -> Row:
    change = fix.proposal.rule_sets[-1].differences(found.request.rule_sets()[-1])
    about = {"verdict": found.outcome(fix), "change": change, "sentence": fix.proposal.sentence}
    return {**about, "gap": fix.candidate.gap.row(), "costs": _costs(found, fix), "file": file}


def _files(found: _Found, names: Sequence[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for fix, name in zip(found.fixes, names, strict=False):
        rules = fix.proposal.rule_sets[-1]
        rules = rules if len(found.counts) == 1 else rules.with_value("players", found.request.rules.players)
        files |= rules_files(rules, name, remark=fix.proposal.sentence and f"The change: {fix.proposal.sentence}")
    return files


def _balance_section(found: _Found, files: Sequence[str]) -> Section:
    request, best = found.request, found.fixes[0]
    wins_before = {(row["players"], row["strategy"], row["seat"]): row["estimate"] for row in found.before}
    rows = [{**row, "before": wins_before.get((row["players"], row["strategy"], row["seat"]))} for row in best.seats]
    chart = seat_chart(best.proposal.sentence.rstrip(".") or "The rules as they are", request.tolerance)
    key = "A gap is the furthest that any seat is from its fair share, in wins in 100,"
    key += f" with {counts_text(found.counts)} players."
    about = [_about(found, fix, file) for fix, file in zip(found.fixes, files, strict=False)]
    return Section(
        "balance",
        _QUESTION,
        [Finding(_answer(found)), Finding(key), *_instant_wins(best), *_exact_findings(found)],
        request.bots.titled(rows),
        dataclasses.replace(chart, before="as the rules are", only={"strategy": found.names}),
        method=(
            "Many changes race on the same deals, and the best three are played again on others, so the search's luck"
            " cannot flatter them."
            " Uneven seats count most against a change. So do wins on the first play, uneven stakes, a change of"
            " length, and a sentence that singles out several seats."
        ),
        advice=_advice(found),
        data={**{key: about[0][key] for key in ("verdict", "change", "sentence", "gap")}, "fixes": about},
        files=_files(found, files),
        listing=_listing(found, files),
        details=[_seats_claim(found)],
        recommendations=_recommendation(found),
    )


def _finalists_section(request: Request, finalists: Sequence[Candidate]) -> Section:
    rows = [
        {
            "change": changes_text(each.proposal.rule_sets[-1], request.rule_sets()[-1]) or "no change",
            "sentence": each.proposal.sentence or "The rules as they are.",
            **each.gap.row(),
            "size": each.proposal.size,
            "reference": 0.0,
            "unit": RATE,
        }
        for each in finalists
    ]
    nearest, axis = min(rows, key=lambda row: row["estimate"]), "largest gap from a fair share, in 100 games"
    return Section(
        "candidates",
        "What else came close?",
        [Finding(f"Counting only wins, the search's fairest was this: {nearest['sentence']}")],
        rows,
        Chart("rows", "The search's finalists", axis, "$sentence", reference="even", tolerance=request.tolerance),
        method="These figures chose the fixes, so they flatter them a little.",
    )


def _find(
    request: Request,
    size: Size,
    play: Play,
    finalists: Sequence[Candidate],
    topics: Sequence[Topic],
    before: Sequence[Row],
) -> tuple[_Found, list[Section]]:
    """Given the seats as they are, if those have been measured."""
    bots, levels, offers = request.bots, _levels(request), fixing.offered(finalists, request.tolerance)
    changes = [each.proposal for each in offers]
    today = [] if before or not changes[0].sentence else [Proposal(request.rule_sets())]
    names, shifts = [player.name for player in levels], None
    if changes[0].sentence:
        shifts = fixing.side_effects(request, size.part(_SIDE_SHARE), play, changes, topics)

    def measured(offer: Candidate, rows: list[Row]) -> Fix:
        moved = rows_where(shifts.rows if shifts else [], change=offer.proposal.sentence)
        return Fix(dataclasses.replace(offer, gap=gap_of(bots, offer.proposal, rows, names)), rows, moved, offer)

    seats = fixing.side_by_side(request, size.part(_OFFERS_SHARE), play, [*changes, *today], levels)
    first, *others = fixing.in_order(list(map(measured, offers, seats)), bots.main.name, request.tolerance)
    confirmed = fixing.confirm(request, size.part(_CONFIRM_SHARE), play, first.proposal, levels)
    found = _Found(
        request, names, [measured(first.searched, confirmed), *others], before or (seats[-1] if today else confirmed)
    )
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
    found, side_effects = _find(request, size, play, finalists, topics_of(request.game), ())
    return [_balance_section(found, file_names()), _finalists_section(request, finalists), *side_effects]


def fix_for_report(request: Request, size: Size, play: Play, seats: Sequence[Row]) -> list[Section]:
    """One round of the search, given the report's own figures for the seats. Nothing, unless some are unfair."""
    unfair = sorted(
        {row["players"] for row in rows_where(seats, strategy=request.bots.main.name, table_verdict=UNFAIR)}
    )
    if not unfair or not request.game.levers:
        return []
    played, usual = sorted({row["players"] for row in seats}), studies_of(request.game).usual_players
    counts = [count for count in played if count in usual] if set(unfair) & set(usual) else unfair[:1]
    request, size = dataclasses.replace(request, players=tuple(counts)), dataclasses.replace(size, second_look=False)
    finalists = fixing.search(request, size.part(_SEARCH_SHARE), play, _levels(request), {}, rounds=1)
    topics = [Topic("games", basic_figures), *studies_of(request.game).topics]
    found, _ = _find(request, size, play, finalists, topics, [row for row in seats if row["players"] in counts])
    return [dataclasses.replace(_balance_section(found, file_names(report_stem(request.game))), data={})]
