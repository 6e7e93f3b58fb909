"""The page on when to play a bomb."""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL, EFFECT, Wording, stated
from playtest.reports.findings.prose import capitalised, in_100, quoted, with_players
from playtest.reports.findings.scales import standing_columns
from playtest.reports.findings.sections import Chart, Finding, Section
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bomb_habits.judge import HabitVerdict
from playtest.reports.monkey.bomb_habits.measure import HabitResults
from playtest.reports.statistics.claims import Position
from playtest.strategies.monkey.planner import Bombs

_HABITS = {
    Bombs.AT_ONCE: "play it at once",
    Bombs.FINISH: "keep it for the finish",
    Bombs.BLOCK: "keep it to stop a rival",
    Bombs.ANSWER: "use it to answer",
    Bombs.JUDGED: "decide each time",
}
_ADVICE = {
    Bombs.AT_ONCE: "Play a bomb as soon as you can.",
    Bombs.FINISH: "Keep a bomb until one more play after it would empty your hand.",
    Bombs.BLOCK: "Keep a bomb until it can stop a rival who has two tiles or fewer.",
    Bombs.ANSWER: "Answer another player with a bomb whenever you can. Open a round with one only if one more play"
    " after it would empty your hand.",
    Bombs.JUDGED: "Weigh each bomb like any other play, as the bot does by itself.",
}


def _answer(verdict: HabitVerdict, players: int, bots: Bots) -> Finding:
    opening = f"In {bots.title(verdict.timing.quoted)} play {with_players([players])},"
    if verdict.worst in verdict.tied:
        return Finding(f"{opening} no simple habit is shown to be better than another.")
    best = "one of the best simple habits" if verdict.tied else "the best simple habit"
    wording = Wording(f"is {best}", "", f"is {best}, by a little", f"is {best}, but perhaps only by a little")
    evidence = f": it wins {in_100(verdict.timing.estimate, 'more games')} than the worst, which is to"
    evidence += f" {_HABITS[verdict.worst]}."
    evidence += "".join(f" To {_HABITS[each]} may be as good." for each in verdict.tied)
    return stated(verdict.timing, f"{_ADVICE[verdict.simple]} {opening} that", wording, evidence, titles=bots.titles)


def page(
    request: Request, players: int, levels: Sequence[HabitResults], verdict: HabitVerdict, named: list[str]
) -> Section:
    rows = [
        {"strategy": each.strategy, "habit": habit.name.lower(), "label": _HABITS[habit], "players": players}
        | standing_columns(standing)
        for each in levels
        for habit, standing in each.standings.items()
    ]
    advice = "Give no advice on bombs in the rule sheet until a habit is shown to be better."
    if verdict.timing.side == Position.ABOVE:
        advice = f"Put a tip in the rule sheet: {quoted(_ADVICE[verdict.simple])}"
    subject = "Compared with the best simple habit, deciding each time"
    title, shown = "How often each habit with a bomb wins", {"strategy": named or [verdict.timing.quoted, CASUAL]}
    return Section(
        "bomb-habits",
        "When should a bomb be played?",
        [_answer(verdict, players, request.bots), stated(verdict.judging, subject, EFFECT, titles=request.bots.titles)],
        request.bots.titled(rows),
        Chart("rows", title, "wins in 100 games", "$label", "$level play", reference="fair share", only=shown),
        method=(
            f"In games of {players}, one player follows the habit and the others decide each time."
            " Everyone always plays a bomb that wins the game."
        ),
        advice=advice,
        terms={capitalised(label): _ADVICE[habit] for habit, label in _HABITS.items()},
    )
