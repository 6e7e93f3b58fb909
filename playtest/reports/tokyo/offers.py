"""What buying a card did, against passing it at the same moment."""

from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.experiment import Experiment
from playtest.reports.lab import Lab
from playtest.reports.stats import Estimate, combined, paired_rate, wilson
from playtest.simulator.errors import InputError
from playtest.simulator.job import Job
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules
from playtest.simulator.task import Tally
from playtest.simulator.tokyo.branches import BRANCH_KERNEL
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.state import MAX_CARDS

MOMENTS = ("early", "late", "wanted")
_GAMES_FOR_ALL_CARDS = 11  # the work of one game with all its branches


def needs_cards(rules: Rules) -> None:
    if not rules["cards"]:
        raise InputError("This study is about buying cards, but the rules say cards = false.")


def buyers(lab: Lab, rules: Rules) -> list[Player]:
    return lab.levels(rules, without=("brawler",))


def _count_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    offers = rows[0]["offers"][:, : len(jobs[0].rules.deck)]
    made, bought, passed, late = (
        np.ascontiguousarray(offers[name]) for name in ("made", "won_buying", "won_passing", "late")
    )
    outcomes = (made, bought & ~passed, passed & ~bought)
    moments = {"early": ~late, "late": late, "wanted": offers["picked"]}
    tally = {name: np.array([(outcome & when).sum(axis=0) for outcome in outcomes]) for name, when in moments.items()}
    return {**tally, "buying": bought.sum(axis=0), "passing": passed.sum(axis=0)}


class Offers:
    """One table's offers of the cards with these ids. A game offers a card once, so a card's offers are independent."""

    def __init__(
        self, lab: Lab, rules: Rules, player: Player, ids: Collection[str], weight: float = 1, seed: int | None = None
    ) -> None:
        self.players, self.strategy = rules.players, player.name
        self.cards = [card for card in rules.deck if card.id in ids and card.copies]
        self._kinds = {card.id: kind for kind, card in enumerate(rules.deck)}
        untested = [card.id not in ids for card in rules.deck] + [True] * (MAX_CARDS - len(rules.deck))
        job = lab.alike(
            rules,
            player,
            kernel=BRANCH_KERNEL,
            intervention={"untested": untested},
            seed=lab.seed if seed is None else seed,
        )
        effort = 1.5 + _GAMES_FOR_ALL_CARDS * len(self.cards) / len(rules.deck)
        self.experiment = experiment = Experiment(weight, _count_offers, effort)
        experiment.add(job)
        experiment.widest = self._widest

    def _widest(self) -> float:
        return max((self.effect(card).margin for card in self.offered), default=0)

    def _counts(self, card: Card, moments: Sequence[str]) -> list[int]:
        counts = [self.experiment.tally[moment][:, self._kinds[card.id]] for moment in moments]
        return list(np.sum(counts, axis=0).tolist())

    @property
    def offered(self) -> list[Card]:
        return [card for card in self.cards if self._counts(card, ("early", "late"))[0]]

    def effect(self, card: Card, moment: str = "", *, alone: bool = False) -> Estimate:
        """The intervals of all the cards hold together, unless one is wanted `alone`."""
        pairs, gains, losses = self._counts(card, [moment] if moment else ("early", "late"))
        return paired_rate(gains, losses, pairs, 1 if alone else len(self.cards))

    def pick_rate(self, card: Card) -> Estimate:
        return wilson(self._counts(card, ["wanted"])[0], self.effect(card).games)

    @property
    def variance_saved(self) -> float:
        tally = self.experiment.tally
        pairs, gains, losses = (tally["early"] + tally["late"]).sum(axis=1) + np.array([1e-9, 0, 0])
        apart = sum(rate * (1 - rate) for rate in (tally["buying"].sum() / pairs, tally["passing"].sum() / pairs))
        return float(1 - ((gains + losses) / pairs - ((gains - losses) / pairs) ** 2) / apart) if apart else 0.0


def change_in(after: Estimate, before: Estimate) -> Estimate:
    return combined([after, before * -1])
