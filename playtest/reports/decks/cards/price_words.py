"""The pages on which cards are too cheap, and which too dear."""

from collections.abc import Mapping, Sequence

from playtest.reports.decks.card_record import (
    BLANK,
    FLAGS,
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
from playtest.reports.decks.cards.terms import verdict_terms
from playtest.reports.decks.roles import market_of
from playtest.reports.findings.badges import casual_beside, jointly
from playtest.reports.findings.prose import capitalised, counted, listed, wins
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
    at_other_levels,
    rows_where,
)
from playtest.reports.measure.cards import Card
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import first_where, where
from playtest.reports.studies.headlines.words import pairing_note

_QUESTION = "Which cards are too cheap or too dear?"
_TOLD_ONE_BY_ONE = 3
_ON_THE_SCORECARD, _BARGAINS_NAMED = 4, 6


def _best_buys(own: Sequence[CardVerdict]) -> str:
    best, *others = (each.value for each in own)
    figure = f"being able to buy {best.card.name} is worth {wins(best.estimate)}"
    if best.estimate.low <= 0:
        return f"No card is shown to gain. The highest figure is that {figure}."
    cheap = [each.value.card.name for each in where(own[1:], verdict=TOO_CHEAP)]
    names = [best.card.name, *cheap[: _BARGAINS_NAMED - 1]]
    text = f"The best bargains are {listed(names)}." if names[1:] else f"The best bargain is {names[0]}."
    is_tied = any(each.estimate.high >= best.estimate.low for each in others)
    return f"{text} {capitalised(figure)}" + (", and the next few may be as good." if is_tied else ".")


def _confirmed(own: Sequence[CardVerdict]) -> list[CardVerdict]:
    return [each for each in own if each.verdict in FLAGS and each.claim.is_confirmed]


def _overview(request: Request, offered: Sequence[CardVerdict]) -> tuple[str, list[Finding]]:
    """Return a title and the findings for one player count."""
    if len(offered) <= _TOLD_ONE_BY_ONE:
        title = "; ".join(
            f"{each.value.card.name} {BLANK if each.verdict == BLANK else f'is {each.verdict}'}" for each in offered
        )
        return title, [card_finding(each, request) for each in offered]
    own, players = [each for each in offered if each.verdict != BLANK], offered[0].value.players
    cheap, dear = where(own, verdict=TOO_CHEAP), [each for each in own if each.verdict in (TOO_DEAR, WORTHLESS)]
    text = f"In {request.bots.play} with {players} players, {len(cheap) or 'none'} of the {counted(len(own), 'cards')}"
    text += f" {'are' if cheap[1:] else 'is'} clearly too cheap, and {len(dear) or 'none'} too dear."
    if not cheap + dear and where(own, verdict=UNCLEAR):
        text += " Some cannot be judged yet."
    findings = [jointly(text, {each.value.card.name: each.claim for each in (*cheap, *dear)}, request.bots.titles)]
    if own:
        findings.append(Finding(_best_buys(own)))
    if dearest := [each.value.card.name for each in where(own, verdict=TOO_DEAR)]:
        findings.append(Finding(f"Too dear: {listed(dearest, 5)}."))
    if unclear := [each.value.card.name for each in where(own, verdict=UNCLEAR)]:
        findings.append(Finding(f"Too few games were played to judge {listed(unclear, 5)}."))
    if worthless := [each.value.card.name for each in where(own, verdict=WORTHLESS)]:
        findings.append(Finding(f"Not worth having, even for nothing: {listed(worthless, 5)}."))
    return f"What each card is worth, with {players} players", findings


def _score(own: Sequence[CardVerdict], found: CardValues, request: Request) -> Score:
    main, players = request.bots.main.name, own[0].value.players
    flagged = [each for each in own if each.verdict in FLAGS]
    if flagged and len(confirmed := _confirmed(own)) < len(flagged):
        verdict = f"{len(flagged)} mispriced in {request.bots.play}"
        tone = BAD if confirmed else PLAIN
    elif flagged:
        verdict, tone = f"{len(flagged)} mispriced", BAD
    else:
        verdict, tone = ("Not clear yet", PLAIN) if where(own, verdict=UNCLEAR) else ("Well priced", GOOD)
    bars = []
    for value in (each.value for each in own[:_ON_THE_SCORECARD]):
        beside = first_where(casual_beside(found.rows, main), players=players, card=value.card)
        casual = 100 * beside.estimate.value if beside else None
        bars.append(Bar(value.card.name, 100 * value.estimate.value, casual, 100 * request.tolerance))
    caption = "The best bargains: extra wins in 100"
    return Score("Cards", verdict, tone, caption, bars, "the limit for too cheap", request.bots.title(main))


def _advice(own: Sequence[CardVerdict]) -> str:
    if confirmed := [each.value.card.name for each in _confirmed(own)]:
        return (
            f"Change the price of {listed(confirmed, 5)} first. Prices act on each other, so then test the deck again."
        )
    if any(each.verdict in FLAGS for each in own):
        return "Watch these cards at your own table before you change a price."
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
    titles, findings = zip(*(_overview(request, each) for each in by_count), strict=True)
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
        " with the card forbidden to it. The difference, in the games that show the card, is its worth. The ranges"
        f" allow for testing {counted(len(found.cards), 'cards')}, and cards whose ranges overlap are tied."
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
            terms={"Worth": f"The {WORTH_AXIS}, at its price. The price is in brackets after each name."}
            | verdict_terms({row["verdict"] for row in own}, 100 * request.tolerance, "wins in 100"),
            score=_score(by_count[0], found, request),
        ),
        card_list(request, found, mains, others),
        *reprice_section(request, by_count[0], mains),
        *at_other_levels("cards", others),
    ]
