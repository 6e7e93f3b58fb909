"""What is said of the fixes that `balance` has found."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from playtest.reports.findings.prose import (
    capitalised,
    changes_text,
    counted,
    listed,
    number,
    players_text,
    with_players,
    with_range,
)
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import FAIR, UNFAIR
from playtest.reports.statistics.rows import first_where, grouped
from playtest.reports.studies.catalogue import leading_players, studies_of
from playtest.reports.studies.headlines.words import effect_text
from playtest.reports.studies.seats.words import fairness_text, seat_chart, seat_table, seats_title
from playtest.reports.workbench.candidates import Candidate
from playtest.reports.workbench.fix_verdicts import FAIRER, NO_BETTER, STILL_UNFAIR, WORSE, Found
from playtest.reports.workbench.fixes import INSTANT, STAKE, Fix
from playtest.reports.workbench.proposals import today_text
from playtest.simulator.model.rule_files import rules_files

_QUESTION = "Which rule change makes the seats fair?"
_TOLD_EFFECTS = 3
_OUTCOMES = {
    FAIR: "makes the seats fair {}",
    FAIRER: "makes the seats clearly fairer {}",
    STILL_UNFAIR: "helps {}, but leaves the seats unfair",
    NO_BETTER: "is not shown to help {}",
    WORSE: "makes the seats less fair {}",
}


def _scale(found: Found) -> Scale:
    return Scale(found.request.game.objective)


def _play(found: Found) -> str:
    return f"{listed([found.request.bots.title(name) for name in found.names])} play"


def _outcomes(found: Found) -> str:
    """Say what the best change does at each player count."""
    in_order = sorted(found.by_count, key=lambda each: list(_OUTCOMES).index(each.verdict))
    first, *others = (
        _OUTCOMES[outcome].format(with_players(each.players for each in own))
        for outcome, own in grouped(in_order, lambda each: each.verdict).items()
    )
    is_fair = all(each.verdict == FAIR for each in in_order)
    # The seats must be fair for every strategy, but they may be made fairer without being so for each of them.
    opening = f"In {_play(found)}" + ("" if is_fair or not found.names[1:] else " taken together")
    return " ".join([f"{opening}, this {first}.", *(f"It {other}." for other in others)])


def _answer(found: Found) -> str:
    sentence, counts = found.best.proposal.sentence, found.best.proposal.players
    is_fair, where_fair = found.outcome(found.best) == FAIR, f"in {_play(found)} {with_players(counts)}"
    if is_fair:
        return f"{sentence} {_outcomes(found)}" if sentence else f"The seats are already fair {where_fair}."
    none = "No rule that we tried is shown to be fully fair" + (" at every player count." if counts[1:] else ".")
    if not sentence:
        return f"{none} Today's rules did best, {where_fair}."
    if found.confirmed_counts:
        return f"{sentence} {_outcomes(found)} {none}"
    return f"{none} The nearest was this: {sentence} {_outcomes(found)}"


def _exact_findings(found: Found) -> list[Finding]:
    bots, best = found.request.bots, found.best.proposal
    pairs = [(rules, found.request.rules.changed({"players": rules.players})) for rules in best.rule_sets]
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
    costs = [effect_text(row) for row in effects[:_TOLD_EFFECTS]]
    stakes = studies_of(found.request.game).stakes
    for each in fix.tryouts:
        is_uneven = each.stake_gap and each.stake_gap.sign and abs(each.stake_gap.value) > tolerance
        if stakes and each.stake and is_uneven and each.seating.strategy == main:
            players = each.seating.players
            cost = f"gives the first of {players} players about {each.stake.value:.0%} of the {stakes.noun}"
            if today := first_where(fix.shifts, figure=STAKE, players=players, strategy=main):
                cost += f", against {today.before:.0%} today"
            return [*costs, cost]
    return costs


def _cost_text(found: Found, fix: Fix) -> str:
    return " ".join(f"It also {cost}." for cost in _costs(found, fix))


def _further_findings(found: Found) -> list[Finding]:
    """Say what else the best change does, and which others came near it."""
    texts = []
    if found.confirmed_counts:
        texts.append(_first_seats(found, found.confirmed_counts))
    if found.best.proposal.sentence:
        texts.append(_cost_text(found, found.best) or "The change is not shown to move the length, or anything else.")
    runners_up = found.fixes[1:]
    for fix in runners_up:
        text = f"A runner-up: {fix.proposal.sentence} In a shorter trial {with_players(fix.proposal.players)}, its"
        text += f" worst seat was {_scale(found).amount(fix.candidate.gap)} from a fair share."
        texts.append(f"{text} {_cost_text(found, fix)}".strip())
    if runners_up:
        text = "The runners-up ranked lower in our search, which puts fairness first and a short rule second."
        is_close = any(fix.candidate.gap.low <= found.best.candidate.gap.high for fix in runners_up)
        texts.append(f"{text} The search is rough, so one of them may be as fair." if is_close else text)
    return list(map(Finding, texts))


def _first_seats(found: Found, counts: Sequence[int]) -> str:
    """Give the first side's result before and after for each strategy, at the usual count if the change suits that."""
    request, scale = found.request, _scale(found)
    count = request.game.default_players if request.game.default_players in counts else counts[0]
    changes, overshot, who = [], [], f"the first {scale.objective.side_noun}"
    for name in found.names:
        before, after = (
            first_where(each, players=count, strategy=name) for each in (found.before, found.best.seatings)
        )
        if before and after:
            old, new = (number(scale.factor * each.standings[0].result.value, 0) for each in (before, after))
            changes.append(f"from {old} to {new} in {request.bots.title(name)} play")
            if before.standings[0].gap.sign > 0 and after.standings[0].gap.high < -request.tolerance / 2:
                overshot.append(request.bots.title(name))
    text = f"{who}'s {scale.noun} go {listed(changes)}."
    text = f"With {counted(count, 'players')}, {text}" if found.by_count[1:] else capitalised(text)
    return f"{text} So in {listed(overshot)} play it goes too far, and {who} is then behind." if overshot else text


def _recommendation(found: Found) -> list[Recommendation]:
    if not (counts := found.confirmed_counts):
        return []
    change = found.best.proposal
    sentence = change.sentence
    if counts != list(found.request.game.player_counts):
        sentence = f"With {players_text(counts, 'or')}: {sentence}"
    is_said = found.outcome(found.best) == FAIR or all(each.verdict == STILL_UNFAIR for each in found.by_count)
    doubt = "" if is_said else " It is not shown to be fully fair."
    effect = f"{_outcomes(found)}{doubt} {_first_seats(found, counts)} {_cost_text(found, found.best)}".strip()
    best_gap, others = found.best.candidate.gap, found.fixes[1:]
    if found.outcome(found.best) == UNFAIR and any(fix.candidate.gap.value < best_gap.value for fix in others):
        effect += " A runner-up may be fairer, so see those too."
    return [Recommendation(sentence, effect, today_text(change, found.request.rules))]


def _advice(found: Found) -> str:
    if counts := found.confirmed_counts:
        today = today_text(found.best.proposal, found.request.rules)
        advice = f"Try this rule {with_players(counts)} at your own table before you print it."
        return f"{advice} Today's rule is: {today}" if today else advice
    if found.outcome(found.best) != FAIR:
        return "Print none of these yet: play more games, or try other options."
    if found.best.proposal.sentence:
        return "The change is fair, but today's rules may be too. Play more games before you change them."
    return "Leave the start as it is."


def _listing(found: Found) -> list[list[str]]:
    scale = _scale(found)
    if not found.best.proposal.sentence:
        return []
    lines = [
        [
            counted(each.players, "players"),
            # The range of a worst gap is lopsided, so a margin would make it seem to overlap where it does not.
            *(with_range(gap * scale.factor) for gap in (each.before, each.after)),
            each.verdict,
        ]
        for each in found.by_count
    ]
    return [["players", "today", "with the change", "the seats are"], *lines]


def _about(found: Found, fix: Fix, file: str) -> Row:
    rules = fix.proposal.rule_sets[-1]
    change = rules.differences(found.request.rules.changed({"players": rules.players}))
    about = {"verdict": found.outcome(fix), "change": change, "sentence": fix.proposal.sentence}
    return {**about, "gap": (fix.candidate.gap * _scale(found).span).row(), "costs": _costs(found, fix), "file": file}


def _files(found: Found, names: Sequence[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for fix, name in zip(found.fixes, names, strict=False):
        rules = fix.proposal.rule_sets[-1]
        rules = rules if len(fix.proposal.players) == 1 else rules.with_value("players", found.request.rules.players)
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
            rows.append({**row, "before": _scale(found).span * before.standings[side].result.value if before else None})
    return rows


def balance_section(found: Found, files: Sequence[str]) -> Section:
    request, best, rows = found.request, found.fixes[0], _table(found)
    title = seats_title(request.game.objective) + (" with the change" if best.proposal.sentence else "")
    chart = seat_chart(title, request.game.objective, request.tolerance)
    shown: dict[str, list[Any]] = {"strategy": found.names}
    shown["players"] = leading_players(request.game, best.proposal.players)
    whose = f", in {_play(found)}, whichever is worse" if found.names[1:] else ""
    about = [_about(found, fix, file) for fix, file in zip(found.fixes, files, strict=False)]
    return Section(
        "balance",
        _QUESTION,
        [Finding(_answer(found)), *_further_findings(found), *_exact_findings(found)],
        request.bots.titled(rows),
        dataclasses.replace(chart, before="today", only=shown),
        method=(
            "Many short rules, and pairs of them, race on the same deals. The best three are played again on others,"
            " so the search's luck cannot flatter them, and the best of those again at every player count."
            " Uneven seats count most against a change. So do wins on the first play, uneven stakes, a change of"
            " length, and a sentence that singles out several seats."
        ),
        advice=_advice(found),
        data={**{key: about[0][key] for key in ("verdict", "change", "sentence", "gap")}, "fixes": about},
        files=_files(found, files),
        listing=_listing(found),
        caption=f"How far the worst seat is from its fair share, in {_scale(found).noun}{whose}",
        terms={
            "Fair": fairness_text(request.game.objective, request.tolerance),
            capitalised(FAIRER): "The seats are surely nearer to fair than today, but are not shown to be fair.",
        },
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
