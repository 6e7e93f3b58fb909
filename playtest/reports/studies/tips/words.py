"""The page of rules of thumb."""

from collections.abc import Sequence

from playtest.reports.findings.prose import cell, counted, in_100, listed, wins
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, commands
from playtest.reports.measure.request import Request
from playtest.reports.studies.tips.judge import AidVerdict
from playtest.reports.studies.tips.measure import TOGETHER, TipCost

_QUESTION = "How does the best bot play?"


def _row(cost: TipCost, strategy: str) -> Row:
    tip = "Follow all of these at once." if cost.topic == TOGETHER else cost.tips[0].sentence
    row = {"topic": cost.topic, "tip": tip, "players": cost.players, "strategy": strategy, **cost.lost.row()}
    return {**row, "reference": 0.0, "unit": RATE, "uses": cost.uses, "agreement": cost.agreement}


def _findings(judged: AidVerdict, title: str) -> list[Finding]:
    players, count, lost = judged.whole.players, len(judged.whole.tips), judged.whole.lost
    cost = f"costs {in_100(lost, 'wins')}" if lost.low > 0 else f"is not shown to cost anything, at {wins(lost * -1)}"
    them = "them all" if count > 1 else "it"
    text = (
        f"With {players} players, {title} play comes down to {counted(count, 'rules')} of thumb and judgement."
        f" Against that play, where an even share is {100 / players:.3g}, following {them} {cost}."
    )
    lists = {"These cost little": judged.cheap, "These take more judgement than a rule can hold": judged.costly}
    return [Finding(text), *(Finding(f"{label}: {listed(topics)}.") for label, topics in lists.items() if topics)]


def page(request: Request, costs: Sequence[TipCost], verdicts: Sequence[AidVerdict]) -> Section:
    if not costs:
        return Section("tips", _QUESTION, [Finding("The bot met none of the choices that tips are about.")])
    main, has_several_counts = request.bots.main.name, len(verdicts) > 1
    rows, lines = [_row(each, main) for each in costs], []
    for row in rows:
        when = f"{row['topic']}, {row['players']} players" if has_several_counts else row["topic"]
        lines.append([when, row["tip"], cell(row), f"{row['uses']:.1f}", f"{row['agreement']:.0%}"])
    axis, panel = "wins in 100 lost by following it", "$players players" if has_several_counts else ""
    return Section(
        "tips",
        _QUESTION,
        [finding for each in verdicts for finding in _findings(each, request.bots.title(main))],
        rows,
        Chart("rows", "What each rule of thumb costs", axis, "$topic", panel=panel, reference="no cost"),
        method=(
            "Each rule's numbers are those that cover most of the bot's own choices while seldom differing from"
            " them; of the best three, the one that plays best is kept. One bot then follows it on fresh deals, in"
            " every seat, and makes its other choices as its rivals do."
        ),
        advice="Put the rules that cost little on a player aid. Where a rule is silent, use your judgement.",
        listing=[["when", "the rule", "wins lost in 100", "uses in a game", "the bot agrees"], *lines],
        commands=commands({"Try them against the bots": request.command("play", "-p", costs[0].players)}),
    )
