"""The page of simple plans, each written as a player aid."""

from collections.abc import Sequence

from playtest.reports.findings.prose import capitalised, counted, listed, quoted
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
from playtest.reports.findings.sections import BAD, GOOD, PLAIN, Bar, Chart, Finding, Row, Score, Section, commands
from playtest.reports.measure.contests import Matchup
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import grouped
from playtest.reports.tabletop.plans.judge import CLOSE, ENOUGH, NEAR, NONE_FOUND, NOT_CLEAR, NOT_ENOUGH, PlanVerdicts
from playtest.reports.tabletop.plans.measure import TriedPlan
from playtest.strategies.tabletop.plans.following import PLAN
from playtest.strategies.tabletop.plans.lines import Line, Plan

_QUESTION = "Is there one simple way to win?"
_TIMES = {1: "once", 2: "twice"}
_ON_THE_SCORECARD = {
    ENOUGH: "There is one",
    CLOSE: "Nearly",
    NOT_ENOUGH: "None was found",
    NONE_FOUND: "None was found",
}
_TONES = {ENOUGH: BAD, CLOSE: PLAIN, NOT_ENOUGH: GOOD, NONE_FOUND: PLAIN, NOT_CLEAR: PLAIN}
_TERMS = {
    "A simple plan": "A short list of preferences that a player could follow without thinking.",
    "The best plan": "The search found it to do best against the best bot. Another plan may still beat it.",
    "The turn": "This counts everyone's turns from the start of the game.",
    "A word in single quotes": "A number that is printed on the cards, or that the rules keep track of, by that name.",
}


def _line_text(line: Line) -> str:
    text = line.preference.label
    if line.condition:
        side = "more" if line.condition.sign > 0 else "less"
        text += f" if {line.condition.gauge.name} is {line.condition.bound} or {side}"
    if line.most:
        text += f", at most {_TIMES.get(line.most, f'{line.most} times')} in a game"
    return text


def aid_lines(plan: Plan) -> dict[str, str]:
    """Return the advice for each question that the plan speaks of."""
    questions = grouped(plan.lines, lambda line: line.preference.question)
    return {name: "; else ".join(map(_line_text, lines)) + "." for name, lines in questions.items()}


def aid_text(plan: Plan) -> str:
    lines = [f"{capitalised(question)}: {advice}" for question, advice in aid_lines(plan).items()]
    return " ".join(lines) or "Pass whenever you may."


def _option(tried: TriedPlan) -> str:
    assert tried.without
    return quoted(f"{tried.without.question}: {tried.without.label}")


def _name(tried: TriedPlan) -> str:
    return f"without {_option(tried)}" if tried.without else "the best plan"


def _rows(tried: TriedPlan, request: Request) -> list[Row]:
    return [
        {"players": each.players, "strategy": PLAN, "name": _name(tried), "plan": aid_text(tried.plan)}
        | {"against": each.against, **standing_columns(each.standing)}
        | {"across": "the best plan" if each.against == PLAN else f"{request.bots.title(each.against)} play"}
        for each in tried.matchups
    ]


def _answer(judged: PlanVerdicts, request: Request) -> str:
    matchup = judged.best.matchups[0]
    opening = f"With {counted(matchup.players, 'players')}, against {request.bots.title(matchup.against)} play,"
    text = f"{opening} the best simple plan that was found {standing_text(matchup.standing, 'would be even')}."
    if judged.verdict == NONE_FOUND:
        return f"{text} That is so weak that our search may simply have failed."
    if not judged.unsettled:
        return text
    others = counted(len(judged.unsettled), "other plans")
    why = _why_unsure([each.matchups[0] for each in judged.unsettled], request)
    return f"{text} Still, we give no verdict, since {others} may do better. We cannot tell, because {why}."


def _why_unsure(matchups: Sequence[Matchup], request: Request) -> str:
    if any(each.standing.twins_disagree for each in matchups):
        return f"{request.bots.title(matchups[0].against)} play is two bots, and only one of them copes well"
    return "too few games were played"


def _doubt(matchup: Matchup, request: Request) -> str:
    play, result = f"{request.bots.title(matchup.against)} play", standing_text(matchup.standing, "would be even")
    return f"But against {play} it {result}. That range is wide because {_why_unsure([matchup], request)}."


def _how_near(tried: TriedPlan, judged: PlanVerdicts) -> str:
    if tried.matchups[1].standing.gap.low > 0:
        return "does well too"
    if tried in judged.near:
        return "comes near"
    if tried in judged.behind:
        return "loses to the best plan"
    return "may come near"


def _findings(judged: PlanVerdicts, request: Request) -> list[Finding]:
    texts = [f"{judged.verdict}. {_answer(judged, request)}"]
    for matchup in judged.best.matchups[1:]:
        texts.append(f"Against {matchup.against}, it {standing_text(matchup.standing, 'would be even')}.")
    if judged.others and len(judged.behind) == len(judged.others) and not judged.unsettled:
        needed = listed(list(map(_option, judged.behind)), joint="or")
        texts.append(f"No different plan came near it: none was found that can do without {needed}.")
    for each in judged.others:
        result = standing_text(each.matchups[1].standing, "would be even")
        text = f"A plan {_name(each)} {_how_near(each, judged)}. Against the best plan it {result}."
        if each in judged.unsettled:
            text += f" {_doubt(each.matchups[0], request)}"
        texts.append(text)
    return list(map(Finding, texts))


def _advice(judged: PlanVerdicts) -> str:
    if judged.verdict == NONE_FOUND:
        return "Change nothing for this. Ask your playtesters whether they always follow the same recipe."
    if judged.verdict == NOT_ENOUGH:
        return "Give the best plan to newcomers as a player aid. It leaves room to do better."
    if judged.unsettled:
        return "Have someone try the plans in the table against a good player, before you say that none is enough."
    if judged.verdict == NOT_CLEAR:
        return "Play more games before you say whether the plan is all that the game takes."
    needed = [quoted(each.without.label) for each in judged.behind if each.without]
    firsts = {line.preference.question: quoted(line.preference.label) for line in reversed(judged.best.plan.lines)}
    if needed:
        remedy = f"weaken {listed(needed, joint='or')}"
    elif firsts:
        remedy = f"make other answers pay better than {listed(list(dict.fromkeys(firsts.values()))[::-1])}"
    else:
        remedy = "make it pay to do something other than pass"
    return f"Players who find this plan will have little left to learn. If that is not meant, {remedy}."


def _listing(judged: Sequence[PlanVerdicts]) -> list[list[str]]:
    lines = [["plan", "when asked", "take the first of these that you can; if none, pass or pick any"]]
    for verdicts in judged:
        for tried in (
            verdicts.best,
            *(each for each in verdicts.others if each in (*verdicts.near, *verdicts.unsettled)),
        ):
            name = _name(tried) + (f", {counted(tried.matchups[0].players, 'players')}" if judged[1:] else "")
            lines += [[name, question, advice] for question, advice in aid_lines(tried.plan).items()]
    if len({line[0] for line in lines[1:]}) == 1:
        return [line[1:] for line in lines]
    return lines if lines[1:] else []


def page(request: Request, judged: Sequence[PlanVerdicts], name: str) -> Section:
    scale, first = Scale(request.game.objective), judged[0]
    rows = [row for each in judged for tried in (each.best, *each.others) for row in _rows(tried, request)]
    axis, panel = f"extra {scale.noun}" if scale.objective.is_for_payouts else "wins in 100 games", "$players players"
    chart = Chart("rows", "How the simple plans fare", axis, "$name", "against $across", panel, reference="even")
    method = (
        "A simple plan is an order of preference for each question, with a few counts and conditions. The search starts"
        " from the short plan that agrees most with the best bot's own choices, and keeps the small changes that win"
        " more against that bot. It is then repeated without each of the plan's first options. The figures come from"
        " fresh deals. A plan comes near if it falls short of an even share by under"
        f" {NEAR * scale.factor * request.tolerance:g} {scale.noun}. A better plan may exist that was not found."
    )
    standings = [each.best.matchups[0] for each in judged]
    bars = [
        Bar(counted(each.players, "players"), scale.factor * each.standing.result.value, None, 100 * each.standing.fair)
        for each in standings
        if not scale.objective.is_for_payouts
    ]
    caption = "Wins in 100 for the best simple plan"
    label = _ON_THE_SCORECARD.get(first.verdict, first.verdict)
    score = Score("An easy way to win", label, _TONES[first.verdict], caption, bars, "even")
    return Section(
        name,
        _QUESTION,
        [finding for each in judged for finding in _findings(each, request)],
        rows,
        chart,
        method,
        _advice(first),
        headline=True,
        listing=_listing(judged),
        caption="The plan, as a player aid",
        terms=_TERMS,
        commands=commands({"Play against the plan": request.command("play", "-p", standings[0].players, "-s", PLAN)}),
        score=score,
    )
