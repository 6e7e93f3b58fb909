"""The page on how much skill counts."""

from collections.abc import Sequence

from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import capitalised, counted
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
from playtest.reports.findings.sections import PLAIN, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Matchup
from playtest.reports.measure.request import Request
from playtest.reports.statistics.claims import Claim
from playtest.reports.studies.skill.judge import (
    ALWAYS_LOST,
    ALWAYS_WON,
    LITTLE_SKILL,
    NOT_CLEAR,
    OUT_OF_ORDER,
    SKILL_LOSES,
    SKILL_PAYS,
    SkillVerdict,
    step_name,
)
from playtest.reports.studies.skill.scale_words import skill_text
from playtest.simulator.model.objective import Objective

_QUESTION = "How much does skill count?"
_STEP_UP = Wording(
    "pays", "does not pay: the higher rung loses", "matters little", "may or may not pay enough to matter"
)
_ADVICE = {
    LITTLE_SKILL: "If choices are meant to count, see in the study of choices which of them do not.",
    SKILL_PAYS: "Pitch it as a game in which practice tells.",
    SKILL_LOSES: "Do not rely on the best bot here: train it for longer.",
    ALWAYS_LOST: "Make the game easier before you ask how much skill it takes.",
    ALWAYS_WON: "Make the game harder before you ask how much skill it takes.",
    OUT_OF_ORDER: "Name two or more bots, with the weakest first, and ask again.",
    NOT_CLEAR: "Play more games before you say how much skill there is.",
}


def matchup_row(matchup: Matchup) -> Row:
    keys = {"players": matchup.players, "strategy": matchup.strategy, "against": matchup.against}
    return {**keys, **standing_columns(matchup.standing)}


def step_finding(claim: Claim, steps: Sequence[Matchup], subject: str, evidence: str, bots: Bots) -> Finding:
    """State a `step_claim` that was made from these steps."""
    titles = {step_name(step): f"{bots.title(step.strategy)} over {bots.title(step.against)}" for step in steps}
    factor = Scale(steps[0].standing.objective).factor
    return stated(
        claim, subject, _STEP_UP, evidence, title=titles.__getitem__, quantity="The edge in 100", factor=factor
    )


def _finding(judged: SkillVerdict, bots: Bots) -> Finding:
    told = judged.ladder.told
    better, weaker, players = bots.title(told.strategy), bots.title(told.against), counted(told.players, "players")
    if not told.standing.decided:
        return Finding(f"With {players}, no game of {better} against {weaker} had a winner.")
    evidence = f". Against {weaker} play, {better} play {standing_text(told.standing, 'would be pure luck')}."
    return step_finding(judged.claim, [*judged.ladder.steps, told], f"With {players}, more skill", evidence, bots)


def _counter_finding(counter: Matchup, scale: Scale, bots: Bots) -> Finding:
    return Finding(
        f"With {counter.players} players, a bot trained only to beat {bots.title(counter.against)} play gains"
        f" {scale.change(counter.standing.gap)} over an even share."
    )


def _summary(judged: SkillVerdict, scale: Scale, bots: Bots) -> str:
    told = judged.ladder.told
    better, weaker, players = bots.title(told.strategy), bots.title(told.against), counted(told.players, "players")
    if judged.place and (place := skill_text(judged.place)):
        return f"With {players}, it takes {place}."
    if told.standing.gap.sign > 0:
        return f"With {players}, {better} play gains {scale.change(told.standing.gap)} against {weaker} play."
    if told.standing.gap.sign < 0:
        return f"With {players}, {better} play loses to {weaker} play."
    return f"With {players}, {better} play is not shown to beat {weaker} play."


def _even(objective: Objective) -> str:
    return "the other table" if objective.is_cooperative else "pure luck"


def _score(judged: Sequence[SkillVerdict], scale: Scale, bots: Bots) -> Score:
    told = [each.ladder.told for each in judged]
    text = _summary(judged[0], scale, bots)
    bars = [
        Bar(counted(each.players, "players"), scale.factor * each.standing.result.value, None, 100 * each.standing.fair)
        for each in told
        if each.standing.result.value >= 0
    ]
    caption = f"{capitalised(scale.noun)} against {bots.title(told[0].against)} play"
    return Score(
        "Luck or skill",
        judged[0].verdict,
        PLAIN,
        text,
        caption,
        bars,
        _even(scale.objective),
        bots.title(told[0].strategy),
    )


def _method(objective: Objective) -> str:
    if objective.is_cooperative:
        how = "A table of one kind of bot and a table of another meet the same deals."
    elif objective.teams:
        how = "A whole team of one bot plays teams of another, taking every side of every deal."
    else:
        how = "One bot plays copies of another, taking every seat of every deal."
    return (
        f"{how} A bot that is called 1-slip-in-4 is the best one, with one choice in four made at random."
        " Bots that you name are taken to be in order, weakest first. People may be better than the best bot,"
        " and leave more room for skill."
    )


def page(request: Request, judged: Sequence[SkillVerdict]) -> Section:
    if not judged:
        return Section("skill", _QUESTION, [Finding("This needs two or more strategies: name them with -s.")])
    bots, objective, ladders = request.bots, request.game.objective, [each.ladder for each in judged]
    scale, counters = Scale(objective), [each.counter for each in ladders if each.counter]
    rows = [{**matchup_row(one), "charted": one in each.steps} for each in ladders for one in each.matchups]
    further = [*(each.casual for each in ladders if each.casual), *counters]
    further += [one for each in ladders for one in each.handicaps]
    rows = bots.titled([*rows, *({**matchup_row(each), "charted": True} for each in further)])
    answer, *details = (_finding(each, bots) for each in judged)
    counter_findings, score = [_counter_finding(each, scale, bots) for each in counters], _score(judged, scale, bots)
    pair, title, axis = (
        "$level against $against_level",
        "How often each kind of player beats another",
        "wins in 100 games",
    )
    if objective.is_for_payouts:
        title, axis = "What each kind of player gains from another", f"extra {scale.noun}"
    elif objective.is_cooperative:
        title = "How often each kind of table wins, beside another"
    return Section(
        "skill",
        _QUESTION,
        [Finding(f"{score.verdict}. {score.text}"), answer, *counter_findings[:1]],
        rows,
        Chart(
            "rows", title, axis, pair, panel="$players players", reference=_even(objective), only={"charted": [True]}
        ),
        method=_method(objective),
        advice=_ADVICE[score.verdict],
        headline=True,
        listing=listing_by_players(rows_where(rows, charted=True), pair, axis),
        details=[*details, *counter_findings[1:]],
        score=score,
    )
