"""The search for prices, between one look at the deck as it is and another at the deck that results."""

import dataclasses
import math
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from playtest.reports.decks.card_record import AS_PRICES, FLAGS, SELDOM_TAKEN, TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.prices.finder import AtPrice, at_prices, find_prices, offers_at_prices
from playtest.reports.decks.prices.search import PriceSearch
from playtest.reports.decks.prices.sheet import with_prices
from playtest.reports.decks.roles import does_nothing, trial_of
from playtest.reports.decks.second_thoughts import second_thoughts, with_substitutes
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import DeckRoles
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.model.rules import Rules

_MOST_ROUNDS, _MOST_PRACTISED_ROUNDS = 8, 4
_ROUNDS_TO_RETURN = 2  # in which a price that was only tried can go back
_LEAST_EFFORT = 0.25  # with fewer games, too few cards could be judged at all
_CHECK_SHARE = 0.14  # for each of the first and the last look, which must be alike for their counts to compare
_OFTEN_IN_REACH = 0.5
_STEPS_IN_A_USUAL_PRICE = 6


@dataclass(frozen=True)
class Look:
    by_card: Mapping[str, Sequence[AtPrice]]
    """Each card's id has its result at every player count."""
    harmless: Collection[str] = ()
    """The bot hardly takes these cards, but they are not shown to be bad."""
    substitutes: Mapping[str, str] = field(default_factory=dict)

    def verdict(self, card: str) -> str:
        """A card is too cheap if it is so at any count, but too dear only if it is at all of them."""
        own = [AS_PRICES.get(each.verdict, each.verdict) for each in self.by_card[card]]
        verdict = TOO_CHEAP if TOO_CHEAP in own else next((each for each in own if each not in FLAGS), own[0])
        return SELDOM_TAKEN if card in self.harmless and verdict in (TOO_DEAR, WORTHLESS) else verdict

    @property
    def flagged(self) -> list[str]:
        return [card for card in self.by_card if self.verdict(card) in FLAGS]

    def best(self, card: str) -> AtPrice:
        """Return a card's result at the count at which it is worth most."""
        return max(self.by_card[card], key=lambda each: each.worth.value)

    def best_card(self, staples: Collection[str]) -> str | None:
        cards = [card for card in self.by_card if card not in staples]
        return max(cards, key=lambda card: self.best(card).worth.value, default=None)

    def is_needed(self, card: str) -> bool:
        """Say whether a player who may not take the card is shown to lose by that."""
        return self.best(card).worth.low > 0


@dataclass(frozen=True)
class NewPrices:
    before: Look
    after: Look
    prices: Mapping[str, int]
    """This has every card's new price, by its id."""
    troubles: Mapping[str, str]
    rounds: int
    is_settled: bool


def _look(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules]) -> Look:
    prices = request.deck_roles.prices_in(rule_sets[0])
    experiments, samples = offers_at_prices(request, rule_sets, prices, len(prices)), {}
    harmless, substitutes = set[str](), dict[str, str]()
    for each, sample in zip(experiments, play(experiments, size).samples, strict=True):
        thoughts = second_thoughts(request, size.scaled(1 / len(experiments)), play, each.valuation, sample)
        samples[each], harmless, substitutes = (
            thoughts.sample,
            harmless | thoughts.harmless,
            {**thoughts.substitutes, **substitutes},
        )
    return Look(at_prices(samples), harmless, substitutes)


def _is_outclassed(card: str, seen: Look, roles: DeckRoles) -> bool:
    """Say whether a card is out of reach, or clearly has less power than another of its deck that costs no more."""
    own, power = seen.best(card), roles.powers.get(card)
    if not power or own.record.reach_rate().value < _OFTEN_IN_REACH:
        return True
    peers = [each for each in roles.powers if each in seen.by_card and roles.decks[each] == roles.decks[card]]
    return any(roles.powers[each].value > power.high and seen.best(each).price <= own.price for each in peers)


def _step_of(prices: Sequence[int]) -> int:
    """Return the amount by which a price moves. It keeps round prices round, and suits large ones."""
    unit = math.gcd(*prices) if len(set(prices)) > 2 else 1
    return unit * max(round(statistics.median(prices) / _STEPS_IN_A_USUAL_PRICE / unit), 1)


def _search_in_a_small_deck(request: Request, card: str, seen: Look, tries: int, may_lower: bool) -> PriceSearch | None:
    """A bot that has only practised a price is too fickle to start a card moving, so only a look's verdict can.

    Cards that are dealt are all measured against each other, so they all move together.
    """
    trial, roles, price = trial_of(request.game), request.deck_roles, seen.best(card).price
    step = _step_of([seen.best(each).price for each in seen.by_card])
    if card in roles.dealt:
        return PriceSearch(
            price, price, trial.most_price, request.tolerance, tries, min(price, 0) if may_lower else price, step
        )
    limit = seen.best(card).limit
    if seen.verdict(card) == TOO_CHEAP:
        return PriceSearch(price, price, trial.most_price, limit, tries, price, step, always=1)
    if may_lower and seen.verdict(card) == TOO_DEAR and _is_outclassed(card, seen, roles):
        return PriceSearch(price, price, price, limit, tries, min(price, 0), step, always=1)
    return None


def _searches(request: Request, rules: Rules, seen: Look, tries: int, may_lower: bool) -> dict[str, PriceSearch]:
    """Start a search for each card that has a price to find, from what a look at these rules has seen."""
    cards = [card.id for card in rules.deck if card.id in seen.by_card and not does_nothing(card)]
    if studies_of(rules.game).market:
        prices, most = request.deck_roles.prices_in(rules), trial_of(rules.game).most_price
        return {card: PriceSearch(prices[card], prices[card], most, request.tolerance, tries) for card in cards}
    return {card: each for card in cards if (each := _search_in_a_small_deck(request, card, seen, tries, may_lower))}


def search_prices(
    request: Request, size: Size, play: Play, rule_sets: Sequence[Rules], seen: Look, most_rounds: int, may_lower: bool
) -> NewPrices:
    """Move the prices from what a look has seen. The result's second look is still that first one."""
    searches = _searches(request, rule_sets[0], seen, max(most_rounds - _ROUNDS_TO_RETURN, 1), may_lower)
    moved = [each.learn(seen.by_card[card]) for card, each in searches.items()]
    rounds = {f"round {number}": size.part(1 / most_rounds) for number in range(most_rounds)}
    played, is_settled = 0, True
    if any(moved):
        played, is_settled = find_prices(
            with_substitutes(request, seen.substitutes), play, rule_sets, searches, rounds, len(searches)
        )
    prices = {card: searches[card].result if card in searches else seen.best(card).price for card in seen.by_card}
    return NewPrices(seen, seen, prices, {card: each.trouble for card, each in searches.items()}, played, is_settled)


def confirmed(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules], found: NewPrices) -> NewPrices:
    """Look at the new prices afresh. `rule_sets` must have them."""
    return dataclasses.replace(found, after=_look(request.on_fresh_deals("after"), size, play, rule_sets))


def _as_the_users_own(request: Request, prices: Mapping[str, int]) -> list[Rules]:
    """Return the rules with these prices, such that a master trains for them in earnest, and is checked."""
    column = request.deck_roles.price
    return [dataclasses.replace(with_prices(rules, column, prices), home=None) for rules in request.rule_sets()]


def _too_cheap(look: Look) -> list[str]:
    return [card for card in look.flagged if look.verdict(card) == TOO_CHEAP]


def _worst_bargain(look: Look) -> float:
    return max((look.best(card).worth.value for card in _too_cheap(look)), default=0)


def measure(request: Request, size: Size, play: Play) -> NewPrices:
    """Search, and then look at the deck that results.

    In a small deck one bargain can crowd out all the rest, so there the first search only raises prices if it can. The
    look after it shows which cards are still unwanted, and any new bargain. Those get a second search, whose result
    is kept unless it has a worse bargain.
    """
    size, is_small = size.scaled(max(_LEAST_EFFORT / request.effort, 1)), not studies_of(request.game).market
    most_rounds = _MOST_PRACTISED_ROUNDS if is_small and request.bots.main.is_learned else _MOST_ROUNDS
    look_size, searching = size.part(_CHECK_SHARE), size.part(1 - 2 * _CHECK_SHARE)
    before = _look(request.on_fresh_deals("before"), look_size, play, request.rule_sets())
    may_lower = not (is_small and _too_cheap(before))
    found = search_prices(request, searching, play, request.rule_sets(), before, most_rounds, may_lower)
    repriced = _as_the_users_own(request, found.prices)
    found = confirmed(request, look_size, play, repriced, found)
    left = _too_cheap(found.after) if may_lower else found.after.flagged
    if is_small and any(not found.troubles.get(card) for card in left):
        again, rounds = request.on_fresh_deals("second search"), most_rounds // 2 + 1
        unseen = dataclasses.replace(searching.scaled(rounds / most_rounds), progress=0)
        more = search_prices(again, unseen, play, repriced, found.after, rounds, may_lower=not may_lower)
        if more.prices != found.prices:
            more = confirmed(
                again, dataclasses.replace(look_size, progress=0), play, _as_the_users_own(request, more.prices), more
            )
        if _worst_bargain(more.after) <= _worst_bargain(found.after):
            troubles = {**found.troubles, **{card: text for card, text in more.troubles.items() if text}}
            found = NewPrices(before, more.after, more.prices, troubles, found.rounds + more.rounds, more.is_settled)
    # The last look may have had a better bot than the rounds did, so it overrules them.
    troubles = {card: text for card, text in found.troubles.items() if not is_small or card in found.after.flagged}
    return dataclasses.replace(found, troubles=troubles, rounds=1 + found.rounds)
