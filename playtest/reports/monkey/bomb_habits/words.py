"""The page on when to play a bomb."""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL, EFFECT, Title, Wording, stated
from playtest.reports.findings.prose import in_100, listed
from playtest.reports.findings.scales import standing_columns
from playtest.reports.findings.sections import Chart, Finding, Section
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bomb_habits.judge import SIMPLE, HabitVerdict
from playtest.reports.monkey.bomb_habits.measure import HabitResults
from playtest.reports.statistics.claims import Position
from playtest.reports.statistics.rows import where
from playtest.strategies.monkey.planner import Bombs

_HABITS = {
    Bombs.AT_ONCE: "at once",
    Bombs.FINISH: "saved for the finish",
    Bombs.BLOCK: "only to stop a near-winner",
    Bombs.JUDGED: "case by case",
}
_TIMING = Wording("is a real decision", "", "matters little", "may matter")


def _findings(verdict: HabitVerdict, own: HabitResults, title: Title) -> list[Finding]:
    (best, worst), gap, simple = verdict.widest, own.edges[verdict.widest], _HABITS[verdict.simple]
    evidence = f": no habit beats another by more than {100 * verdict.timing.estimate.high:.1f} wins in 100."
    if gap.sign:
        evidence = f": '{_HABITS[best]}' beats '{_HABITS[worst]}' by {in_100(gap, 'wins')}."
    ranking, tied = f"The best simple habit is '{simple}'", [f"'{_HABITS[each]}'" for each in verdict.tied]
    if len(tied) == len(SIMPLE) - 1:
        ranking = "No simple habit is shown to be better than another"
    elif tied:
        ranking += f", or {listed(tied)}, which is too close to tell"
    return [
        stated(verdict.timing, "When to play a bomb", _TIMING, evidence, title=title, quantity="The gap"),
        Finding(f"{ranking}."),
        stated(verdict.judging, f"Against '{simple}', judging each bomb case by case", EFFECT, title=title),
    ]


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
        advice = f"Tell new players a good simple habit: {_HABITS[verdict.simple]}."
    title, shown = "How often each habit wins", {"strategy": named or [verdict.timing.quoted, CASUAL]}
    return Section(
        "bomb-habits",
        "When should a bomb be played?",
        _findings(verdict, where(levels, strategy=verdict.timing.quoted)[0], request.bots.title),
        request.bots.titled(rows),
        Chart("rows", title, "wins in 100 games", "$label", "$level", reference="fair share", only=shown),
        method=(
            f"In games of {players}, one player follows the habit and the others judge case by case."
            " Everyone always plays a bomb that wins the game."
        ),
        advice=advice,
        joins="bombs",
    )
