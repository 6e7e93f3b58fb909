"""The check that a learned bot must pass to count as the best: no rival may take much more than a fair share."""

from collections.abc import Sequence

from playtest.simulator.batch.estimates import Estimate, critical_value
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import BotCheck, Player, RivalGain
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.evaluation import OneAgainstCopies

LOOK_SECONDS = (0.5, 4.0)
"""A rival's first look, and its second, take at most this long on one core, going by counted work."""
_FINEST_MARGIN = 1 / 3  # of the tolerance
_SPREAD_OF_A_WIN = 0.5


def _gain(learned: Player, rival: Player, rules: Rules, seed: int, tolerance: float, threads: int | None) -> Estimate:
    """Measure what a rival takes beyond a fair share, and look again on fresh deals if that is near the tolerance.

    Two looks are two chances to be wrong, so each spends half of the error.
    """
    looks, finest = len(LOOK_SECONDS), _FINEST_MARGIN * tolerance
    # Until a look has measured it, the margin is taken to be that of a tossed coin.
    margin_of_one_deal, played = critical_value(looks) * _SPREAD_OF_A_WIN, 0
    for look, seconds in enumerate(LOOK_SECONDS):
        contest = OneAgainstCopies(rules, rival, learned, learned, fresh_seed(seed, f"check {rival.name} {look}"))
        deals = contest.deals_in(seconds)
        if finest:
            deals = min(deals, 1 + int((margin_of_one_deal / finest) ** 2))
        if deals <= played:
            break
        payoffs = contest.play(deals, threads)
        gain = payoffs.mean(payoffs.own - payoffs.even, looks) * rules.game.objective.payoff_span
        if gain.high <= tolerance or gain.low > tolerance:
            break
        margin_of_one_deal, played = gain.margin * deals**0.5, deals
    span, even = rules.game.objective.payoff_span, float(payoffs.even.mean())
    return gain.within(-span * even, span * (1 - even))


def check(
    learned: Player, rivals: Sequence[Player], rules: Rules, seed: int, tolerance: float, threads: int | None
) -> BotCheck:
    """Set each rival against copies of the learned player, and return what each gains over a fair share.

    A rival's deals depend on the seed and its own name alone, so its result is the same whoever else is checked.
    """
    gains = []
    for rival in rivals:
        gain = _gain(learned, rival, rules, seed, tolerance, threads)
        gains.append(RivalGain(rival.name, gain.value, gain.low, gain.high))
    return BotCheck(rules.players, tolerance, tuple(gains))
