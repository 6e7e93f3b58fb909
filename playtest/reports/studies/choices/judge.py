"""Which options are dead or automatic, and which questions matter most."""

from dataclasses import dataclass

from playtest.reports.studies.choices.measure import Choices, Habit, Stake

DEAD, AUTOMATIC, OPEN, UNCLEAR = "dead", "automatic", "a real choice", "not clear yet"
HARDLY_EVER, NEARLY_ALWAYS = 0.02, 0.98
_SELDOM_IN_A_GAME = 0.1


@dataclass(frozen=True)
class ChoiceVerdicts:
    found: Choices
    verdicts: list[tuple[Habit, str]]
    weighty: list[Stake]
    """Answering these questions at random surely costs more than the tolerance. The dearest comes first."""
    idle: list[Stake]
    """For these it surely does not."""

    def habits_that_are(self, verdict: str) -> list[Habit]:
        return [habit for habit, own in self.verdicts if own == verdict]


def verdict_on(habit: Habit) -> str:
    """An option that is on offer all game, and taken once at the right moment, is not dead."""
    if habit.taken.high < HARDLY_EVER and habit.games_with_it.high < _SELDOM_IN_A_GAME:
        return DEAD
    if habit.taken.low > NEARLY_ALWAYS:
        return AUTOMATIC
    is_alive = habit.taken.low > HARDLY_EVER or habit.games_with_it.low > _SELDOM_IN_A_GAME
    return OPEN if is_alive and habit.taken.high < NEARLY_ALWAYS else UNCLEAR


def judge(found: Choices, tolerance: float) -> ChoiceVerdicts:
    stakes = sorted(found.stakes, key=lambda each: -each.loss.value)
    return ChoiceVerdicts(
        found,
        [(habit, verdict_on(habit)) for habit in found.habits],
        [each for each in stakes if each.loss.low > tolerance],
        [each for each in stakes if each.loss.high <= tolerance],
    )
