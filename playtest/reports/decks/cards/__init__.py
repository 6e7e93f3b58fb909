"""What is each card worth? A game whose cards all come from one market has pages of its own, on their prices."""

from playtest.reports.decks.cards import judge, measure, price_words, worth_words
from playtest.reports.decks.power import with_powers
from playtest.reports.decks.roles import with_deck_roles
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of


def study(request: Request, size: Size, play: Play) -> list[Section]:
    request = with_deck_roles(request, size, play)
    powers = measure.measure_powers(request, size, play)
    request = with_powers(request, powers)
    found = measure.measure(request, size, play, powers)
    has_a_market = bool(studies_of(request.game).market)
    pages = price_words.pages if has_a_market else worth_words.pages
    named, verdicts = measure.named_cards(request), judge.judge(found, request.bots.main.name, has_a_market)
    shown = {count: [each for each in own if each.value.card.id in named] for count, own in verdicts.items()}
    return pages(request, found.of_cards(named), {count: own for count, own in shown.items() if own})
