"""What is said of the fixes that `balance` has found."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.findings.badges import stated
from playtest.reports.findings.prose import cell, changes_text, counts_text, listed, number
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import (
    Chart,
    Finding,
    Recommendation,
    Row,
    Section,
)
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR, verdict
from playtest.reports.statistics.rows import first_where, where
from playtest.reports.studies.catalogue import studies_of
from playtest.reports.studies.headlines.words import shift_text
from playtest.reports.studies.seats.words import GAP_WORDING, seat_chart, seat_table
from playtest.reports.workbench.candidates import Candidate
from playtest.reports.workbench.fixes import INSTANT, Fix, gap_of
from playtest.reports.workbench.proposals import Proposal
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.rule_files import rules_files

_QUESTION = "Which rule change makes the seats fair?"
_TOLD_EFFECTS = 3


@dataclass(frozen=True)
class Found:
    request: Request
    names: list[str]
    """A fix must suit these strategies."""
    fixes: list[Fix]
    before: Sequence[Seating]
    """The seats stand like this under the rules as they are."""

    @property
    def scale(self) -> Scale:
        return Scale(self.request.game.objective)

    @property
    def counts(self) -> list[int]:
        return [rules.players for rules in self.fixes[0].proposal.rule_sets]

    @property
    def play(self) -> str:
        return f"{listed([self.request.bots.title(name) for name in self.names])} play"

    def outcome(self, fix: Fix) -> str:
        return verdict(fix.candidate.gap, self.request.tolerance)

    def gap(self, fix: Fix, name: str) -> Estimate:
        return gap_of(self.request.bots, fix.proposal, fix.seatings, [name])

    @property
    def is_an_improvement(self) -> bool:
        """Say whether the first fix surely leaves the seats fairer than they are."""
        return self.fixes[0].candidate.gap.high < self.gap_before(self.names).low and bool(
            self.fixes[0].proposal.sentence
        )

    def gap_before(self, names: Sequence[str]) -> Estimate:
        return gap_of(self.request.bots, Proposal(self.request.rule_sets()), self.before, names)


def _answer(found: Found) -> str:
    best, tolerance = found.fixes[0], f"{found.scale.factor * found.request.tolerance:g}"
    within = f"every seat within {tolerance} {found.scale.noun} of a fair share"
    sentence, outcome = best.proposal.sentence, found.outcome(best)
    if outcome == FAIR:
        return f"A fix for {found.play}: {sentence}" if sentence else f"The seats are already fair for {found.play}."
    if found.is_an_improvement:
        if outcome == UNDECIDED:
            most = math.ceil(found.scale.factor * best.candidate.gap.high)
            near = f"It brings every seat within {most} {found.scale.noun} of a fair share"
            return f"The best change for {found.play}: {sentence} {near}, and perhaps within {tolerance}."
        return f"The nearest to a fix for {found.play}: {sentence} It does not bring {within}."
    if not sentence:
        return f"No change is confirmed to bring {within}. The nearest: the rules as they are."
    return f"No change is confirmed to bring {within}. The nearest is not shown to be fairer than today: {sentence}"


def _seats_claim(found: Found) -> Finding:
    best, bots, tolerance = found.fixes[0], found.request.bots, found.request.tolerance
    gaps = {name: found.gap(best, name) for name in found.names}
    hardest = max(gaps, key=lambda name: (gaps[name].low > tolerance, gaps[name].high))
    return stated(
        Claim(gaps, hardest, Band(0, tolerance)),
        f"On fresh deals with {counts_text(found.counts)} players and {bots.title(hardest)} play, the seats are",
        GAP_WORDING,
        f": the largest gap from a fair share is {found.scale.amount(gaps[hardest])}.",
        title=bots.title,
        quantity="The largest gap",
        factor=found.scale.factor,
    )


def _exact_findings(found: Found) -> list[Finding]:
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


def _costs(found: Found, fix: Fix) -> list[str]:
    """Return phrases that can each follow "it"."""
    main, tolerance = found.request.bots.main.name, found.request.tolerance
    effects = sorted(fix.side_effects(main), key=lambda row: row.figure != INSTANT)
    costs = [f"moves {shift_text(row)}" for row in effects[:_TOLD_EFFECTS]]
    stakes = studies_of(found.request.game).stakes
    for each in fix.tryouts:
        is_uneven = each.stake_gap and each.stake_gap.sign and abs(each.stake_gap.value) > tolerance
        if stakes and each.stake and is_uneven and each.seating.strategy == main:
            share = f"about {number(100 * each.stake.value, 0)} in 100 of the {stakes.noun}"
            return [*costs, f"leaves the first of {each.seating.players} players {share}"]
    return costs


def _cost_text(found: Found, fix: Fix) -> str:
    costs = _costs(found, fix)
    return " ".join(f"It {cost}." for cost in costs) or "No side effect is shown."


def _instant_wins(fix: Fix) -> list[Finding]:
    return [
        Finding(
            f"Of 1,000 games, {1000 * row.before:.0f} are won on the very first play today, and"
            f" {1000 * row.after:.0f} with the first change."
        )
        for row in where(fix.shifts, figure=INSTANT)
        if row.before or row.after
    ]


def _recommendation(found: Found) -> list[Recommendation]:
    best, gap, main = found.fixes[0], found.fixes[0].candidate.gap, found.request.bots.main.name
    if not found.is_an_improvement:
        return []
    firsts, factor = list[str](), found.scale.factor
    for count in found.counts:
        old, new = (first_where(each, players=count, strategy=main) for each in (found.before, best.seatings))
        if old and new:
            before, after = (number(factor * each.standings[0].result.value, 0) for each in (old, new))
            firsts.append(f"{before} to {after} with {count}" + ("" if firsts else " players"))
    seats = {
        FAIR: "Every seat is then fair.",
        UNDECIDED: f"No seat is then more than {math.ceil(factor * gap.high)} from its fair share.",
        UNFAIR: f"One seat is still about {number(factor * gap.value, 0)} from its fair share.",
    }
    effect = f"The first {found.scale.objective.side_noun}'s {found.scale.noun} go from {listed(firsts)}."
    return [Recommendation(best.proposal.sentence, f"{effect} {seats[found.outcome(best)]} {_cost_text(found, best)}")]


def _advice(found: Found) -> str:
    is_fair = found.outcome(found.fixes[0]) == FAIR
    if found.fixes[0].proposal.sentence and (is_fair or found.is_an_improvement):
        return "Try the first change at your own table before you print it."
    return "Leave the start as it is." if is_fair else "Print none of these yet: play more games, or try other options."


def _listing(found: Found, files: Sequence[str]) -> list[list[str]]:
    def gaps(estimates: Sequence[Estimate]) -> list[str]:
        return [cell(found.scale.columns(each)) for each in estimates]

    headings = [f"gap, {found.request.bots.title(name)}" for name in found.names]
    lines = [["As the rules are", *gaps([found.gap_before([name]) for name in found.names]), "", ""]]
    lines += [
        [fix.proposal.sentence, *gaps([found.gap(fix, name) for name in found.names]), _cost_text(found, fix), file]
        for fix, file in zip(found.fixes, files, strict=False)
        if fix.proposal.sentence
    ]
    return [["change", *headings, "what else it does", "rules file"], *lines]


def _about(found: Found, fix: Fix, file: str) -> Row:
    change = fix.proposal.rule_sets[-1].differences(found.request.rule_sets()[-1])
    about = {"verdict": found.outcome(fix), "change": change, "sentence": fix.proposal.sentence}
    return {**about, "gap": (fix.candidate.gap * found.scale.span).row(), "costs": _costs(found, fix), "file": file}


def _files(found: Found, names: Sequence[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for fix, name in zip(found.fixes, names, strict=False):
        rules = fix.proposal.rule_sets[-1]
        rules = rules if len(found.counts) == 1 else rules.with_value("players", found.request.rules.players)
        files |= rules_files(rules, name, remark=fix.proposal.sentence and f"The change: {fix.proposal.sentence}")
    return files


def _table(found: Found) -> list[Row]:
    rows, tolerance = [], found.request.tolerance
    for each in found.fixes[0].tryouts:
        own = seat_table([each.seating], tolerance)
        if each.stake:
            own[0] |= each.stake.row("stake")
        before = first_where(found.before, players=each.seating.players, strategy=each.seating.strategy)
        for side, row in enumerate(own):
            rows.append({**row, "before": found.scale.span * before.standings[side].result.value if before else None})
    return rows


def balance_section(found: Found, files: Sequence[str]) -> Section:
    request, best, rows = found.request, found.fixes[0], _table(found)
    title = best.proposal.sentence.rstrip(".") or "The rules as they are"
    chart = seat_chart(title, request.game.objective, request.tolerance)
    key = f"A gap is the furthest that any seat is from its fair share, in {found.scale.noun},"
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
        proposes=True,
    )


def finalists_section(request: Request, finalists: Sequence[Candidate]) -> Section:
    scale = Scale(request.game.objective)
    rows = [
        {
            "change": changes_text(each.proposal.rule_sets[-1], request.rule_sets()[-1]) or "no change",
            "sentence": each.proposal.sentence or "The rules as they are.",
            **scale.columns(each.gap),
            "size": each.proposal.size,
            "reference": 0.0,
        }
        for each in finalists
    ]
    nearest, axis = min(rows, key=lambda row: row["estimate"]), f"largest gap from a fair share, in {scale.noun}"
    return Section(
        "candidates",
        "What else came close?",
        [
            Finding(
                f"Counting only {scale.objective.unit or 'wins'}, the search's fairest was this: {nearest['sentence']}"
            )
        ],
        rows,
        Chart(
            "rows",
            "The search's finalists",
            axis,
            "$sentence",
            reference="even",
            tolerance=scale.band(request.tolerance),
        ),
        method="These figures chose the fixes, so they flatter them a little.",
        proposes=True,
    )
