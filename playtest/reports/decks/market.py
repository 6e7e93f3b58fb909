"""Reaching a game's market."""

from playtest.reports.measure.bots import Bots
from playtest.reports.measure.cards import Market
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules


def market_of(game: Game) -> Market:
    market = studies_of(game).market
    assert market
    return market


def needs_cards(rules: Rules) -> None:
    if not (market := market_of(rules.game)).is_open(rules):
        raise InputError(f"This study is about buying cards, but {market.closed}.")


def buyers(bots: Bots, rules: Rules, *, search: bool = True) -> list[Player]:
    return bots.levels(rules, search=search, without=market_of(rules.game).never_buy)
