"""Is the new deck better than the old, and what are its changed cards worth?"""

from collections.abc import Sequence

from playtest.reports.decks.card_table import card_table
from playtest.reports.decks.comparison import changed_cards, judge, measure, words
from playtest.reports.decks.offers import Offers
from playtest.reports.decks.roles import market_of
from playtest.reports.findings.sections import Finding, Section
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Shift
from playtest.reports.measure.sizing import Size
from playtest.simulator.model.rules import Rules


def deck_pages(
    request: Request, size: Size, play: Play, pairs: Sequence[tuple[Rules, Rules]], figures: Sequence[Shift]
) -> list[Section]:
    """`pairs` has both decks at each player count, and `figures` how the main bot's headline figures moved."""
    market = market_of(request.game)
    are_open = [market.is_open(rules) for rules in pairs[0]]
    if not all(are_open):
        return (
            [] if any(are_open) else [Section("changed-cards", changed_cards.QUESTION, [changed_cards.closed(market)])]
        )
    found = measure.measure(request, size, play, pairs)
    verdicts = [judge.judge(each, figures, request.tolerance) for each in found]
    return [words.page(found, verdicts, request.tolerance), changed_cards.page(request, found)]


def cards_in_use(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules]) -> list[Finding]:
    """Say if the main bot hardly takes the cards in which some rule sets differ."""
    market, ids = market_of(request.game), measure.differing(rule_sets)
    if not (decks := list({rules.deck: rules for rules in rule_sets if market.is_open(rules)}.values())):
        return [changed_cards.closed(market)]
    values = measure_all(play, [Offers(request, rules, request.bots.main, ids) for rules in decks], size.to_explore())
    return changed_cards.caveats(decks, ids, card_table(values))
