"""Reaching what a game declares about its cards, and finding out what part each card plays."""

import dataclasses

from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.cards import Card, CardTrial, DeckRoles, Market
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, survey_size
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules

_SURVEY_SHARE = 0.02


def market_of(game: Game) -> Market:
    market = studies_of(game).market
    assert market
    return market


def trial_of(game: Game) -> CardTrial:
    trial = studies_of(game).card_trial
    assert trial
    return trial


def needs_cards(rules: Rules) -> None:
    if (market := studies_of(rules.game).market) and not market.is_open(rules):
        raise InputError(f"This study is about buying cards, but {market.closed}.")


def buyers(bots: Bots, rules: Rules, *, search: bool = True) -> list[Player]:
    """List the skill levels at which cards are valued. Only a market's own searches are quick enough for that."""
    if market := studies_of(rules.game).market:
        return bots.levels(rules, search=search, without=market.never_buy)
    return bots.levels(rules, search=False)


def does_nothing(card: Card) -> bool:
    """Only a game that carries out its cards' effects itself can know this."""
    return bool(getattr(card, "does_nothing", False))


def pricing_of(request: Request) -> DeckRoles:
    return trial_of(request.game).pricing(request.rules, request.options.get("column") or "")


def with_deck_roles(request: Request, size: Size, play: Play) -> Request:
    """Return the request as the studies of cards need it. Cards are measured in payoffs, so its tolerance is too."""
    roles, rules = pricing_of(request), request.rule_sets()[0]
    if survey := trial_of(request.game).survey:
        watching = Experiment[None](also=survey.count)
        watching.add(alike(rules, request.bots.main, request.seed, watcher=survey.watcher))
        sample = play([watching], survey_size([watching], size.part(_SURVEY_SHARE)))[watching]
        roles = survey.roles(dict(sample.tally), rules, roles)
    tolerance = request.tolerance / request.game.objective.payoff_span
    return dataclasses.replace(request, deck_roles=roles, tolerance=tolerance)
