"""What is said of one card that has a price."""

from playtest.reports.decks.card_record import ABOUT_RIGHT, BLANK, SITUATIONAL, TOO_CHEAP, TOO_DEAR, UNCLEAR, WORTHLESS
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.prose import number, wins, with_range
from playtest.reports.findings.sections import Finding
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import round_up


def _second_price(judged: CardVerdict) -> str:
    if not (second := judged.second):
        return ""
    if not second.there:
        return f" At {second.price} it was never face up."
    worth, verdict = number(100 * second.there.worth.value, signed=True), second.there.verdict
    if second.break_even:
        return f" At {second.price} it is {worth}, and it is too cheap below about {with_range(second.break_even)}."
    if verdict == WORTHLESS:
        return " Even for nothing, it is hardly ever bought."
    if verdict == judged.verdict:
        return f" It is still {verdict} at {second.price}, at {worth}."
    return f" At {second.price} it is {worth}" + ("." if verdict == UNCLEAR else f", and {verdict}.")


def _how_it_is_taken(judged: CardVerdict) -> str:
    record = judged.value.record
    taken = f"taken at {100 * record.pick_rate().value:.0f} offers in 100"
    if judged.verdict == TOO_DEAR and record.bought:
        return f"within reach in {100 * record.reach_rate().value:.0f} of 100 games that show it, then {taken}"
    if not record.offers:
        return "never within reach"
    return taken if record.bought else "never bought"


def _evidence(judged: CardVerdict, request: Request) -> str:
    worth, precision = judged.value.estimate, request.precision
    text = f": it is {_how_it_is_taken(judged)}, and being able to buy it is worth {wins(worth)}"
    bound = max(worth.high, -worth.low)
    if bound <= request.tolerance and judged.verdict in (ABOUT_RIGHT, BLANK):
        bound = 100 * precision if precision and bound <= precision else round_up(100 * bound)
        return f"{text}, so it has no effect beyond {bound:g} wins in 100."
    if judged.verdict == SITUATIONAL and judged.value.record.picks:
        return f"{text}, or {wins(judged.value.record.worth_when_taken())} when it is taken."
    return f"{text}.{_second_price(judged)}"


def card_finding(judged: CardVerdict, request: Request) -> Finding:
    card, verdict, evidence = judged.value.card, judged.verdict, _evidence(judged, request)
    if verdict == BLANK:
        return Finding(f"{card.name} at {card.cost} does nothing, so it is not priced{evidence}")
    wording = Wording(TOO_CHEAP, "", verdict, verdict)
    if verdict in (TOO_DEAR, WORTHLESS):
        wording = Wording("", verdict, "", "")
    subject = f"In {request.bots.play} with {judged.value.players} players, {card.name} at {card.cost} is"
    return stated(judged.claim, subject, wording, evidence, titles=request.bots.titles, factor=None)
