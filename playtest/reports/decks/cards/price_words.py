"""The pages on which cards are too cheap, and which too dear."""

from collections.abc import Mapping, Sequence

from playtest.reports.decks.card_record import (
    BLANK,
    BORDERLINE,
    FLAGS,
    HARDLY_EVER,
    SITUATIONAL,
    TOO_CHEAP,
    TOO_DEAR,
    UNCLEAR,
    WORTHLESS,
)
from playtest.reports.decks.card_table import WORTH_AXIS, card_table, power_columns
from playtest.reports.decks.cards.card_list import card_list
from playtest.reports.decks.cards.card_words import card_finding
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.cards.short_list import reprice_section
from playtest.reports.decks.roles import market_of
from playtest.reports.findings.badges import CASUAL, casual_beside, jointly
from playtest.reports.findings.prose import counted, listed, wins
from playtest.reports.findings.sections import (
    BAD,
    GOOD,
    PLAIN,
    Bar,
    Chart,
    Finding,
    Row,
    Score,
    Section,
    rows_where,
)
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import first_where, where
from playtest.reports.studies.headlines.words import pairing_note

_QUESTION = "Which cards are too cheap or too dear?"
_TOLD_ONE_BY_ONE = 3
_ON_THE_SCORECARD = 4


def _best_buy(own: Sequence[CardVerdict]) -> str:
    best, *others = (each.value for each in own)
    figure = f"{best.card.name}, at {wins(best.estimate)}"
    if tied := [each.card.name for each in others if each.estimate.high >= best.estimate.low]:
        figure += f", tied with {listed(tied, 3)}"
    if best.estimate.low > 0:
        return f"The best buy is {figure}."
    return f"No card is shown to gain. The highest is {figure}."


def _overview(request: Request, offered: Sequence[CardVerdict], found: CardValues) -> tuple[str, list[Finding]]:
    """Return a title and the findings for one player count."""
    if len(offered) <= _TOLD_ONE_BY_ONE:
        title = "; ".join(
            f"{each.value.card.name} {BLANK if each.verdict == BLANK else f'is {each.verdict}'}" for each in offered
        )
        return title, [card_finding(each, request) for each in offered]
    own, players = [each for each in offered if each.verdict != BLANK], offered[0].value.players
    cheap, dear = where(own, verdict=TOO_CHEAP), where(own, verdict=TOO_DEAR)
    text = title = (
        f"With {players} players, {len(cheap)} of {counted(len(own), 'cards')}"
        f" {'is' if len(cheap) == 1 else 'are'} clearly too cheap, and {len(dear)} too dear"
    )
    if near := where(own, verdict=BORDERLINE):
        text += f"; {len(near)} more may be a little cheap"
    if unclear := where(own, verdict=UNCLEAR):
        text += f"; {len(unclear)} cannot be judged yet"
    text += f". {_best_buy(own) if own else ''}"
    if casual := casual_beside(where(found.rows, players=players), request.bots.main.name):
        also = {each.card for each in where(casual, verdict=TOO_CHEAP)}
        both = sum(each.value.card in also for each in cheap)
        text += f" With {CASUAL} play the clearly cheap cards number {len(also)}, of which {both} are the same."
    claims = {each.value.card.name: each.claim for each in (*cheap, *dear)}
    lists = {"Situational, since they are seldom taken": SITUATIONAL, "Not worth having, even for nothing": WORTHLESS}
    named = {label: [each.value.card.name for each in where(own, verdict=kind)] for label, kind in lists.items()}
    findings = [Finding(f"{label}: {listed(names, 5)}.") for label, names in named.items() if names]
    return title, [jointly(text.strip(), claims, "", request.bots.title), *findings]


def _score(own: Sequence[CardVerdict], found: CardValues, request: Request) -> Score:
    main, players = request.bots.main.name, own[0].value.players
    cheap, dear = (sum(each.verdict in kinds for each in own) for kinds in ([TOO_CHEAP], [TOO_DEAR, WORTHLESS]))
    if cheap + dear:
        verdict, tone = f"{cheap + dear} mispriced", BAD
    else:
        verdict, tone = ("Not clear yet", PLAIN) if where(own, verdict=UNCLEAR) else ("Well priced", GOOD)
    text = f"With {players} players, of {counted(len(own), 'cards')}, {cheap} {'is' if cheap == 1 else 'are'}"
    text += f" clearly too cheap, and {dear} hardly ever bought."
    bars = []
    for value in (each.value for each in own[:_ON_THE_SCORECARD]):
        beside = first_where(casual_beside(found.rows, main), players=players, card=value.card)
        casual = 100 * beside.estimate.value if beside else None
        bars.append(Bar(value.card.name, 100 * value.estimate.value, casual, 100 * request.tolerance))
    caption = "The best buys: extra wins in 100"
    return Score("Cards", verdict, tone, text, caption, bars, "too cheap beyond", request.bots.title(main))


def _advice(own: Sequence[CardVerdict]) -> str:
    if any(each.verdict in FLAGS for each in own):
        return "Change the cards that are clearly mispriced first. Prices act on each other, so then reprice the deck."
    return "Play more games before you change a price." if where(own, verdict=UNCLEAR) else "Leave the prices alone."


def _left_out(cards: Sequence[Card], own: Sequence[CardVerdict]) -> list[Finding]:
    offered = {each.value.card for each in own}
    told_singly = offered if len(own) <= _TOLD_ONE_BY_ONE else set()
    blank = [card.name for card in cards if card.does_nothing and card not in told_singly]
    unseen = [card.name for card in cards if card not in offered and not card.does_nothing]
    lists = {"These do nothing, so they are not priced": blank, "Never face up, so not measured": unseen}
    return [Finding(f"{label}: {listed(names)}.") for label, names in lists.items() if names]


def _table(found: CardValues, verdicts: Mapping[int, Sequence[CardVerdict]]) -> list[Row]:
    judged = {(each.value.strategy, count, each.value.card): each for count in verdicts for each in verdicts[count]}
    rows = card_table(found.rows)
    for value, row in zip(found.rows, rows, strict=True):
        row |= dict.fromkeys(("second_cost", "second_verdict", "break_even", "break_even_low", "break_even_high"))
        own = judged.get((value.strategy, value.players, value.card))
        row |= power_columns(found.powers.get(value.card) if own and value.players == found.counts[0] else None)
        if not (own and own.second):
            continue
        row |= {"verdict": own.verdict, "second_cost": own.second.price}
        if own.second.there:
            row |= {"second_verdict": own.second.there.verdict, **own.second.there.worth.row("at_second_cost")}
        if own.second.break_even:
            row |= own.second.break_even.row("break_even")
    return rows


def pages(request: Request, found: CardValues, verdicts: Mapping[int, list[CardVerdict]]) -> list[Section]:
    rows, main = _table(found, verdicts), request.bots.main.name
    mains, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    by_count = [each for count, each in verdicts.items() if request.players or count == found.counts[0]]
    if not by_count:
        cause = "face up: play more games" if found.cards else "in the deck: give it a copy"
        return [Section("cards", _QUESTION, [Finding(f"No card was measured, since none was {cause}.")])]
    own = [row for row in mains if request.players or row["players"] == found.counts[0]]
    titles, findings = zip(*(_overview(request, each, found) for each in by_count), strict=True)
    findings[0].extend(_left_out(found.cards, by_count[0]))
    chart = Chart(
        "rows",
        titles[0],
        WORTH_AXIS,
        "$name ($cost)",
        "$verdict",
        reference="no gain",
        tolerance=request.tolerance,
        only={"players": [own[0]["players"]]},
    )
    method = (
        f"The first {market_of(request.game).buyer} that can afford a card may buy it, then or later. If it does,"
        " the game is also played on"
        " with the card forbidden to it. A card is too cheap if the difference, in the games that show it, is over"
        f" {100 * request.tolerance:g} wins in 100, and too dear if it is bought in under {100 * HARDLY_EVER:g} of 100"
        " games that show it. Prices are in brackets. The ranges allow for testing"
        f" {counted(len(found.cards), 'cards')}, and cards whose ranges overlap are tied."
        f" {pairing_note([found.variance_saved])}"
    )
    return [
        Section(
            "cards",
            _QUESTION,
            [finding for each in findings for finding in each],
            own,
            chart,
            method,
            _advice(by_count[0]),
            headline=True,
            score=_score(by_count[0], found, request),
        ),
        card_list(found.cards, mains, found.counts, market_of(request.game).buyer),
        *reprice_section(request, by_count[0], own),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
