"""Which cards are too cheap, and which too dear?"""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.claims import CASUAL, casual_beside, jointly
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
    row_where,
    rows_where,
)
from playtest.reports.measure.bench import Play
from playtest.reports.measure.card_record import (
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
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.studies.offers import Offers, Valuation, variance_saved, with_unclear_played_on
from playtest.reports.tokyo.buy_or_pass import buyers
from playtest.reports.tokyo.card_claims import WORTH_AXIS, blank_finding, card_claim
from playtest.reports.tokyo.card_list import card_list
from playtest.reports.tokyo.prices import UNPRICED, second_prices
from playtest.reports.tokyo.short_list import reprice_section
from playtest.simulator.model.decks import find_card

_QUESTION = "Which cards are too cheap or too dear?"
_PRINTED_SHARE = 0.8
_SECOND_LOOK = 0.72  # on top of the usual time
_LEAST_TIME = 0.15  # of a whole deck's
_TOLD_ONE_BY_ONE = 3
_ON_THE_SCORECARD = 4
_DUEL, _DUEL_WEIGHT = 2, 0.35


def _best_buy(own: Sequence[Row]) -> str:
    best, tied = own[0], [row["name"] for row in own[1:] if row["high"] >= own[0]["low"]]
    figure = f"{best['name']}, at {wins(estimate_in(best))}" + f", tied with {listed(tied, 3)}" * bool(tied)
    return f"The best buy is {figure}." if best["low"] > 0 else f"No card is shown to gain. The highest is {figure}."


def _overview(request: Request, offered: Sequence[Row], rows: Sequence[Row]) -> tuple[str, list[Finding]]:
    """Of the main strategy's cards at one player count."""
    if len(offered) <= _TOLD_ONE_BY_ONE:
        title = "; ".join(f"{row['name']} {'is ' * (row['verdict'] != BLANK)}{row['verdict']}" for row in offered)
        return title, [
            blank_finding(row, request)
            if row["verdict"] == BLANK
            else card_claim(row, rows, request).finding(request.bots.title)
            for row in offered
        ]
    own = [row for row in offered if row["verdict"] != BLANK]
    cheap, dear = (rows_where(own, verdict=kind) for kind in (TOO_CHEAP, TOO_DEAR))
    title = (
        f"With {offered[0]['players']} players, {len(cheap)} of {counted(len(own), 'cards')}"
        f" {'is' if len(cheap) == 1 else 'are'} clearly too cheap, and {len(dear)} too dear"
    )
    near, unclear = (len(rows_where(own, verdict=kind)) for kind in (BORDERLINE, UNCLEAR))
    text = (
        title
        + f"; {near} more may be a little cheap" * bool(near)
        + f"; {unclear} cannot be judged yet" * bool(unclear)
    )
    text += f". {_best_buy(own) if own else ''}"
    if casual := casual_beside(rows_where(rows, players=offered[0]["players"]), offered[0]["strategy"]):
        also = {row["card"] for row in rows_where(casual, verdict=TOO_CHEAP)}
        both = sum(row["card"] in also for row in cheap)
        text += f" With {CASUAL} play the clearly cheap cards number {len(also)}, of which {both} are the same."
    claims = {row["name"]: card_claim(row, rows, request) for row in (*cheap, *dear)}
    lists = {"Situational, since they are seldom taken": SITUATIONAL, "Not worth having, even for nothing": WORTHLESS}
    named = {label: [row["name"] for row in rows_where(own, verdict=kind)] for label, kind in lists.items()}
    findings = [Finding(f"{label}: {listed(names, 5)}.") for label, names in named.items() if names]
    return title, [jointly(text.strip(), claims, "", request.bots.title), *findings]


def _score(own: Sequence[Row], rows: Sequence[Row], request: Request) -> Score:
    """Of the main strategy's cards at one player count, the best first."""
    cheap, dear = (sum(row["verdict"] in kinds for row in own) for kinds in ([TOO_CHEAP], [TOO_DEAR, WORTHLESS]))
    is_known = not rows_where(own, verdict=UNCLEAR)
    verdict, tone = (f"{cheap + dear} mispriced", BAD) if cheap + dear else ("Well priced", GOOD)
    verdict, tone = (verdict, tone) if cheap + dear or is_known else ("Not clear yet", PLAIN)
    text = f"With {own[0]['players']} players, of {counted(len(own), 'cards')}, {cheap} {'is' if cheap == 1 else 'are'}"
    text += f" clearly too cheap, and {dear} hardly ever bought."
    casual, bars = rows_where(casual_beside(rows, own[0]["strategy"]), players=own[0]["players"]), []
    for row in own[:_ON_THE_SCORECARD]:
        beside = row_where(casual, card=row["card"])
        bars.append(
            Bar(
                row["name"],
                100 * row["estimate"],
                100 * beside["estimate"] if beside else None,
                100 * request.tolerance,
            )
        )
    caption = "The best buys: extra wins in 100"
    return Score(
        "Cards", verdict, tone, text, caption, bars, "too cheap beyond", request.bots.title(own[0]["strategy"])
    )


def _advice(own: Sequence[Row]) -> str:
    if any(row["verdict"] in FLAGS for row in own):
        return "Change the cards that are clearly mispriced first. Prices act on each other, so then reprice the deck."
    return (
        "Play more games before you change a price." if rows_where(own, verdict=UNCLEAR) else "Leave the prices alone."
    )


def _left_out(main: Valuation, own: Sequence[Row], told_singly: bool) -> list[Finding]:
    offered = {row["card"] for row in own}
    lists = {
        "These do nothing, so they are not priced": [
            card.name for card in main.cards if card.does_nothing and not (told_singly and card.id in offered)
        ],
        "Never face up, so not measured": [
            card.name for card in main.cards if card.id not in offered and not card.does_nothing
        ],
    }
    return [Finding(f"{label}: {listed(names)}.") for label, names in lists.items() if names]


def _measure(request: Request, size: Size, play: Play) -> tuple[list[Row], list[Valuation], float]:
    """Every level's rows; what the main strategy valued at each count, and the variance that pairing saved.

    Unless counts were asked for, the main strategy also plays a duel, in which many cards are worth something else.
    """
    rule_sets, deck, bots = request.rule_sets(), request.rules.deck, request.bots
    ids = {find_card(deck, name).id for name in request.options.get("cards", ())} or {card.id for card in deck}
    looks = size.looks if bots.main.is_learned else 1
    experiments = [
        Offers(request, rules, player, ids, bots.weight(player), looks if player is bots.main else 1)
        for rules in rule_sets
        for player in buyers(bots, rules)
    ]
    duels = [] if request.players else request.rule_sets([request.rules.players, _DUEL])[1:]
    extra = [Offers(request, rules, bots.main, ids, _DUEL_WEIGHT * bots.weight(bots.main)) for rules in duels]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results = play([*experiments, *extra], size.part(_PRINTED_SHARE))
    mains = [each for each in experiments if each.valuation.strategy == bots.main.name]
    samples = {each: results[each] for each in (*experiments, *extra)}
    again = dataclasses.replace(size.scaled(_SECOND_LOOK / len(mains)), progress=0)
    samples |= {each: with_unclear_played_on(request, again, play, each.valuation, samples[each]) for each in mains}
    pricing = size.part((1 - _PRINTED_SHARE) / len(mains))
    priced = {each: second_prices(request, pricing, play, each.valuation, samples[each]) for each in mains}
    rows = [
        {**row, **UNPRICED, **priced.get(each, {}).get(row["card"], {})}
        for each, sample in samples.items()
        for row in each.rows(sample)
    ]
    return rows, [each.valuation for each in (*mains, *extra)], variance_saved(results[mains[0]])


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rows, valued, saved = _measure(request, size, play)
    main, counts = valued[0], [each.rules.players for each in valued]
    mains, others = rows_where(rows, strategy=main.strategy), [row for row in rows if row["strategy"] != main.strategy]
    own = [row for row in mains if request.players or row["players"] == counts[0]]
    if not own:
        cause = "face up: play more games" if main.cards else "in the deck: give it a copy"
        return [Section("cards", _QUESTION, [Finding(f"No card was measured, since none was {cause}.")])]
    by_count = [rows_where(own, players=count) for count in dict.fromkeys(row["players"] for row in own)]
    titles, findings = zip(*(_overview(request, each, rows) for each in by_count), strict=True)
    findings[0].extend(_left_out(main, by_count[0], len(by_count[0]) <= _TOLD_ONE_BY_ONE))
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
        "The first monster that can afford a card may buy it, then or later. If it does, the game is also played on"
        " with the card forbidden to it. A card is too cheap if the difference, in the games that show it, is over"
        f" {100 * request.tolerance:g} wins in 100, and too dear if it is bought in under {100 * HARDLY_EVER:g} of 100"
        " games that show it. Prices are in brackets. The ranges allow for testing"
        f" {counted(len(main.cards), 'cards')}, and cards whose ranges overlap are tied. {pairing_note([saved])}"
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
            score=_score(by_count[0], rows, request),
        ),
        card_list(main.cards, mains, counts),
        *reprice_section(request, by_count[0], rows),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
