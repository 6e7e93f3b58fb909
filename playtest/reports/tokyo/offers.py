"""What buying a card did, against passing it at the same moment."""

from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.findings.claims import Band, Side
from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.statistics.intervals import Estimate, estimate_in, paired_rate, wilson
from playtest.reports.statistics.sample import Sample
from playtest.reports.tokyo.buy_or_pass import BUY_OR_PASS
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.state import MAX_CARDS

TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT = "too cheap", "too dear", "situational", "about right"
HARMFUL, UNCLEAR = "not worth having", "not clear yet"
MOMENTS = ("early", "late", "wanted")
_GAMES_FOR_ALL_CARDS = 11  # the work of one game with all its branches
_EVER_WANTED = Band(0.002, 0.002)  # of its offers


def needs_cards(rules: Rules) -> None:
    if not rules["cards"]:
        raise InputError("This study is about buying cards, but the rules say cards = false.")


def buyers(bots: Bots, rules: Rules) -> list[Player]:
    return bots.levels(rules, without=("brawler",))


def offers_job(rules: Rules, player: Player, ids: Collection[str], seed: int) -> Job:
    untested = [card.id not in ids for card in rules.deck] + [True] * (MAX_CARDS - len(rules.deck))
    return alike(rules, player, seed, watcher=BUY_OR_PASS, intervention={"untested": untested})


def offers_effort(rules: Rules, cards: int) -> float:
    return 1.5 + _GAMES_FOR_ALL_CARDS * cards / len(rules.deck)


def _count_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    offers = rows[0]["offers"][:, : len(jobs[0].rules.deck)]
    made, bought, passed, late = (
        np.ascontiguousarray(offers[name]) for name in ("made", "won_buying", "won_passing", "late")
    )
    outcomes = (made, bought & ~passed, passed & ~bought)
    moments = {"early": ~late, "late": late, "wanted": offers["picked"]}
    tally = {name: np.array([(outcome & when).sum(axis=0) for outcome in outcomes]) for name, when in moments.items()}
    return {**tally, "buying": bought.sum(axis=0), "passing": passed.sum(axis=0)}


def pays_when_chosen(row: Row, tolerance: float) -> bool | None:
    """Whether the bot does pick the card at times, and gains by enough to matter when it does. None if not known."""
    picked, gain = estimate_in(row, "pick_rate"), estimate_in(row, "wanted") if "wanted" in row else None
    if _EVER_WANTED.side(picked) == Side.BELOW or (gain and gain.high <= tolerance):
        return False
    return True if _EVER_WANTED.side(picked) == Side.ABOVE and gain and gain.low > tolerance else None


def judge(row: Row, tolerance: float) -> str:
    """A card that loses when forced on a monster is too dear only once it is known not to pay when chosen."""
    side = Band.around(tolerance).side(estimate_in(row))
    if side != Side.BELOW:
        return {Side.ABOVE: TOO_CHEAP, Side.INSIDE: ABOUT_RIGHT, Side.UNCLEAR: UNCLEAR}[side]
    losing = TOO_DEAR if row["cost"] else HARMFUL
    return {True: SITUATIONAL, False: losing, None: UNCLEAR}[pays_when_chosen(row, tolerance)]


class Offers(Experiment):
    """The offers of the cards with these ids. A game offers a card once, so a card's offers are independent."""

    def __init__(
        self, rules: Rules, player: Player, ids: Collection[str], seed: int, tolerance: float, weight: float = 1
    ) -> None:
        self.cards = [card for card in rules.deck if card.id in ids and card.copies]
        super().__init__(weight, also=_count_offers, effort=offers_effort(rules, len(self.cards)))
        self.players, self.strategy, self._tolerance = rules.players, player.name, tolerance
        self._kinds = {card.id: kind for kind, card in enumerate(rules.deck)}
        self.add(offers_job(rules, player, ids, seed))

    def effect(self, sample: Sample, card: Card, moment: str = "", comparisons: int = 1) -> Estimate:
        counts = sum(
            sample.tally[each][:, self._kinds[card.id]] for each in ([moment] if moment else ["early", "late"])
        )
        pairs, gains, losses = np.asarray(counts).tolist()
        return paired_rate(gains, losses, pairs, comparisons)

    def _row(self, sample: Sample, card: Card, effect: Estimate) -> Row:
        moments = {moment: self.effect(sample, card, moment) for moment in MOMENTS}
        row = {
            "players": self.players,
            "card": card.id,
            "name": card.name,
            "strategy": self.strategy,
            "cost": card.cost,
        }
        row |= {**effect.row(), **wilson(moments["wanted"].games, effect.games).row("pick_rate")}
        row |= {key: value for moment, each in moments.items() if each.games for key, value in each.row(moment).items()}
        return {**row, "verdict": judge(row, self._tolerance), "reference": 0.0, "unit": RATE}

    def rows(self, sample: Sample) -> list[Row]:
        """Best first, with intervals that hold together. A card could have any rank from its best to its worst."""
        effects = {card: self.effect(sample, card, comparisons=len(self.cards)) for card in self.cards}
        effects = {card: effect for card, effect in effects.items() if effect.games}
        return [
            {
                **self._row(sample, card, effect),
                "best_rank": 1 + sum(other.low > effect.high for other in effects.values()),
                "worst_rank": sum(other.high >= effect.low for other in effects.values()),
            }
            for card, effect in sorted(effects.items(), key=lambda item: -item[1].value)
        ]


def variance_saved(sample: Sample) -> float:
    tally = sample.tally
    pairs, gains, losses = (tally["early"] + tally["late"]).sum(axis=1) + np.array([1e-9, 0, 0])
    apart = sum(rate * (1 - rate) for rate in (tally["buying"].sum() / pairs, tally["passing"].sum() / pairs))
    return float(1 - ((gains + losses) / pairs - ((gains - losses) / pairs) ** 2) / apart) if apart else 0.0
