"""The page on how much skill counts."""

from collections.abc import Sequence

from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import capitalised, counted
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
from playtest.reports.findings.sections import PLAIN, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Matchup
from playtest.reports.measure.request import Request
from playtest.reports.studies.skill.judge import (
    ALWAYS_LOST,
    ALWAYS_WON,
    LITTLE_SKILL,
    NOT_CLEAR,
    OUT_OF_ORDER,
    PAYS_A_LITTLE,
    PAYS_A_LOT,
    SKILL_LOSES,
    SKILL_PAYS,
    SkillVerdict,
)
from playtest.reports.studies.skill.scale_words import skill_text
from playtest.simulator.model.objective import Objective

_QUESTION = "How much does skill count?"
_ADVICE = {
    LITTLE_SKILL: "If choices are meant to count, look at which of them matter, and strengthen the others.",
    PAYS_A_LITTLE: "Pitch it as a light game, in which a careless player often wins.",
    SKILL_PAYS: "Pitch it as a game in which care tells, but luck does too.",
    PAYS_A_LOT: "Pitch it as a game of skill, and give newcomers some tips.",
    SKILL_LOSES: "Do not rely on the best bot here: train it for longer.",
    ALWAYS_LOST: "Make the game easier before you ask how much skill it takes.",
    ALWAYS_WON: "Make the game harder before you ask how much skill it takes.",
    OUT_OF_ORDER: "Name two or more bots, with the weakest first, and ask again.",
    NOT_CLEAR: "Play more games before you say how much skill there is.",
}


def matchup_row(matchup: Matchup) -> Row:
    keys = {"players": matchup.players, "strategy": matchup.strategy, "against": matchup.against}
    return {**keys, **standing_columns(matchup.standing)}


def _result_text(told: Matchup, bots: Bots) -> str:
    better, weaker, players = bots.title(told.strategy), bots.title(told.against), counted(told.players, "players")
    if not told.standing.decided:
        return f"With {players}, no game of {better} against {weaker} had a winner."
    rival = f"{weaker} play"
    if slips := bots.slips_of(told.against):
        rival = f"a rival that is as good but makes one choice in {slips} at random"
    return f"With {players}, against {rival}, {better} play {standing_text(told.standing, 'would be pure luck')}."


def _answer(judged: SkillVerdict, bots: Bots) -> Finding:
    text = f"{judged.verdict}. {_result_text(judged.ladder.told, bots)}"
    if judged.place and (place := skill_text(judged.place)):
        text += f" Going by what careless choices cost, among our example games it takes {place}."
    return Finding(text)


def _terms(rows: Sequence[Row], bots: Bots) -> dict[str, str]:
    terms = {}
    if any(bots.slips_of(row["against"]) for row in rows):
        terms["A slip"] = "A choice that is made at random."
    if rows_where(rows, strategy=bots.roster.counter):
        terms[capitalised(bots.title(bots.roster.counter))] = (
            "A bot that was trained only to beat the best one. If it gains little, the best bot has no easy weakness."
        )
    return terms


def _even(objective: Objective) -> str:
    return "the other table" if objective.is_cooperative else "pure luck"


def _score(judged: Sequence[SkillVerdict], scale: Scale, bots: Bots) -> Score:
    told = [each.ladder.told for each in judged]
    bars = [
        Bar(counted(each.players, "players"), scale.factor * each.standing.result.value, None, 100 * each.standing.fair)
        for each in told
        if each.standing.result.value >= 0
    ]
    caption = f"{capitalised(scale.noun)} against a weaker player"
    return Score(
        "Luck or skill",
        judged[0].verdict,
        PLAIN,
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
        f"{how} Bots that you name are taken to be in order, weakest first. People may be better than the best bot,"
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
    score, others = _score(judged, scale, bots), [Finding(_result_text(each.told, bots)) for each in ladders[1:]]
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
        [_answer(judged[0], bots), *others],
        rows,
        Chart(
            "rows", title, axis, pair, panel="$players players", reference=_even(objective), only={"charted": [True]}
        ),
        method=_method(objective),
        advice=_ADVICE[score.verdict],
        headline=True,
        listing=listing_by_players(rows_where(rows, charted=True), pair, axis),
        terms=_terms(rows, bots),
        score=score,
    )
