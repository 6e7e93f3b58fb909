"""The check that a learned bot must pass to count as the best: no rival may take much more than a fair share."""

from collections.abc import Sequence

from playtest.simulator.batch.estimates import Estimate, critical_value
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import BotCheck, Player, RivalGain
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.evaluation import OneAgainstCopies, Payoffs

LOOK_SECONDS = (0.5, 1.5, 4.5)
"""By the end of each look, a rival's games have taken at most this long on one core, going by counted work."""
_FINEST_MARGIN = 1 / 3  # of the tolerance
_SPREAD_OF_A_WIN = 0.5
_FEWEST_TO_TELL, _MOST_OVERRUN = 12, 10  # deals, and times the last look


def _gain(learned: Player, rival: Player, rules: Rules, seed: int, tolerance: float, threads: int | None) -> Estimate:
    """Measure what a rival takes beyond a fair share, and add more deals while that is near the tolerance.

    Each look is a chance to be wrong, so each spends its share of the error. A rival may be so slow that it could not
    be shown ahead in the usual time even if it won every game. It gets enough deals for that, unless it falls behind.
    """
    looks, finest = len(LOOK_SECONDS), _FINEST_MARGIN * tolerance
    # Until a look has measured it, the margin is taken to be that of a tossed coin.
    margin_of_one_deal, parts, played = critical_value(looks) * _SPREAD_OF_A_WIN, [], 0
    for look, seconds in enumerate(LOOK_SECONDS):
        contest = OneAgainstCopies(rules, rival, learned, learned, fresh_seed(seed, f"check {rival.name} {look}"))
        deals = contest.deals_in(seconds, _FEWEST_TO_TELL if look == looks - 1 else 1, _MOST_OVERRUN)
        if finest:
            deals = min(deals, 1 + int((margin_of_one_deal / finest) ** 2))
        if deals <= played:
            continue
        parts.append(contest.play(deals - played, threads))
        payoffs = Payoffs.joined(parts)
        gain = payoffs.mean(payoffs.own - payoffs.even, looks) * rules.game.objective.payoff_span
        if gain.high <= tolerance or gain.low > tolerance:
            break
        if gain.value < 0 and contest.deals_in(LOOK_SECONDS[-1]) < _FEWEST_TO_TELL:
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
