"""Which cards are too cheap, and which too dear?"""

from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Wording, by_level, jointly
from playtest.reports.findings.prose import counted, listed, number, wins, with_range
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, round_up
from playtest.reports.tokyo.offers import (
    ABOUT_RIGHT,
    HARMFUL,
    SITUATIONAL,
    TOO_CHEAP,
    TOO_DEAR,
    UNCLEAR,
    Offers,
    buyers,
    pays_when_chosen,
    variance_saved,
)
from playtest.reports.tokyo.prices import UNPRICED, second_prices
from playtest.simulator.tokyo.deck import find_card
from playtest.simulator.tokyo.deck_columns import MAX_NUMBER

BLANK = "does nothing"
_QUESTION = "Which cards are too cheap or too dear?"
_AXIS = "extra wins in 100 from buying"
_SHORT_LIST = {TOO_CHEAP: 5, TOO_DEAR: 3}
_PRINTED_SHARE = 0.68
_LEAST_TIME = 0.15  # of a whole deck's
_TOLD_ONE_BY_ONE = 3


def _second_price(row: Row) -> str:
    cost, verdict = row["second_cost"], row["second_verdict"]
    if cost is None:
        return ""
    if verdict is None:
        return f" At {cost} it was never within reach."
    there = f"{number(100 * row['at_second_cost'], signed=True)}"
    if row["break_even"] is not None:
        return f" At {cost} it is {there}, and it breaks even at about {with_range(estimate_in(row, 'break_even'))}."
    if verdict == row["verdict"] != UNCLEAR:
        return f" It is still {verdict} at {cost}, at {there}."
    if verdict == HARMFUL:
        return f" It is {verdict} even for nothing, at {there}."
    return f" At {cost} it is {there}" + ("." if verdict == UNCLEAR else f", and {verdict}.")


def _evidence(row: Row, request: Request) -> str:
    precision = request.precision
    text, bound = f": buying it is worth {wins(estimate_in(row))}", max(row["high"], -row["low"])
    if bound <= request.tolerance:
        bound = 100 * precision if precision and bound <= precision else round_up(100 * bound)
        return f"{text}, so it has no effect beyond {bound:g} wins in 100."
    if row["verdict"] == SITUATIONAL:
        return f"{text}, but {wins(estimate_in(row, 'wanted'))} when the bot chooses it."
    if row["verdict"] == UNCLEAR and row["high"] < -request.tolerance:
        text += ", but it may pay when the bot chooses it"
    return f"{text}.{_second_price(row)}"


def _claim(row: Row, rows: Sequence[Row], request: Request) -> Claim:
    """A card that loses on average has a second condition: whether it pays when chosen."""
    same, losing = rows_where(rows, players=row["players"], card=row["card"]), row["high"] < -request.tolerance
    chosen = {each["strategy"]: pays_when_chosen(each, request.tolerance) for each in same} if losing else {}
    situational = row["verdict"] == SITUATIONAL
    return Claim(
        f"{row['name']} at {row['cost']} is",
        Wording(TOO_CHEAP, SITUATIONAL if situational else TOO_DEAR if row["cost"] else HARMFUL, ABOUT_RIGHT, UNCLEAR),
        by_level(same),
        row["strategy"],
        Band.around(request.tolerance),
        _evidence(row, request),
        provisos={level: None if pays is None else pays == situational for level, pays in chosen.items()},
    )


def _blank_finding(row: Row, request: Request) -> Finding:
    return Finding(f"{row['name']} at {row['cost']} does nothing, so it is not priced{_evidence(row, request)}")


def _short_list(rows: Sequence[Row]) -> list[Row]:
    """The surest first."""
    ordered = sorted(rows, key=lambda row: -max(row["low"], -row["high"]))
    return [row for kind, most in _SHORT_LIST.items() for row in rows_where(ordered, verdict=kind)[:most]]


def _price_to_try(row: Row) -> tuple[str, int]:
    """The advice in words, and the next price to play."""
    name, cost, direction = row["name"], row["cost"], 1 if row["verdict"] == TOO_CHEAP else -1
    if row["second_verdict"] == HARMFUL or cost + direction > MAX_NUMBER:
        return f"No price mends {name}: change what it does", cost
    price = row["second_cost"]
    if row["break_even"] is not None:
        price = cost + direction * max(round(abs(row["break_even"] - cost)), 1)
    return f"{'Raise' if direction > 0 else 'Lower'} the price of {name} first", price


def _reprice_section(request: Request, own: Sequence[Row], rows: Sequence[Row]) -> list[Section]:
    if not (short := _short_list(own)):
        return []
    shown = [
        {**row, "moment": moment, **estimate_in(row, moment).row()}
        for row in short
        for moment in ("early", "late")
        if moment in row
    ]
    card, (title, price) = short[0]["card"], _price_to_try(short[0])
    command = request.follow_up("study cards", [short[0]["players"]], "--card", card, "--set", f"{card}.cost={price}")
    keys = ("card", "name", "cost", "verdict", "estimate", "break_even")
    return [
        Section(
            "reprice",
            "What should be repriced?",
            [_claim(row, rows, request).finding() for row in short],
            shown,
            Chart(
                "rows",
                title,
                _AXIS,
                "$name ($cost)",
                "bought $moment",
                reference="no gain",
                tolerance=request.tolerance,
            ),
            method=(
                "Late means that someone is at least halfway to winning on points. Each card is also played at a second"
                " price. If it gains at one and loses at the other, it breaks even where the line between them reaches"
                " zero. No figure is given beyond the prices played."
            ),
            advice=f"See what a new price does: {command}" if command and price != short[0]["cost"] else "",
            data={"reprice": [{key: row[key] for key in keys} for row in short]},
        )
    ]


def _best_buy(own: Sequence[Row]) -> str:
    best, tied = own[0], [row["name"] for row in own[1:] if row["high"] >= own[0]["low"]]
    figure = f"{best['name']}, at {wins(estimate_in(best))}" + f", tied with {listed(tied, 3)}" * bool(tied)
    return f"The best buy is {figure}." if best["low"] > 0 else f"No card is shown to gain. The highest is {figure}."


def _overview(request: Request, offered: Sequence[Row], rows: Sequence[Row]) -> tuple[str, list[Finding]]:
    """Of the main strategy's cards at one player count."""
    if len(offered) <= _TOLD_ONE_BY_ONE:
        title = "; ".join(f"{row['name']} {'is ' * (row['verdict'] != BLANK)}{row['verdict']}" for row in offered)
        return title, [
            _blank_finding(row, request) if row["verdict"] == BLANK else _claim(row, rows, request).finding()
            for row in offered
        ]
    own = [row for row in offered if row["verdict"] != BLANK]
    cheap, dear = (rows_where(own, verdict=kind) for kind in _SHORT_LIST)
    title = (
        f"With {offered[0]['players']} players, {len(cheap)} of {counted(len(own), 'cards')}"
        f" {'is' if len(cheap) == 1 else 'are'} clearly too cheap, and {len(dear)} too dear"
    )
    unclear = len(rows_where(own, verdict=UNCLEAR))
    text = f"{title}{f'; {unclear} more cannot be judged yet' * bool(unclear)}. {_best_buy(own) if own else ''}"
    claims = {row["name"]: _claim(row, rows, request) for row in (*cheap, *dear)}
    lists = {
        "Situational, since they lose if always bought but gain when the bot chooses them": SITUATIONAL,
        "Not worth having, though free": HARMFUL,
    }
    named = {label: [row["name"] for row in rows_where(own, verdict=kind)] for label, kind in lists.items()}
    findings = [Finding(f"{label}: {listed(names, 5)}.") for label, names in named.items() if names]
    return title, [jointly(text.strip(), claims, ""), *findings]


def _left_out(main: Offers, own: Sequence[Row], told_singly: bool) -> list[Finding]:
    offered = {row["card"] for row in own}
    lists = {
        "These do nothing, so they are not priced": [
            card.name for card in main.cards if card.does_nothing and not (told_singly and card.id in offered)
        ],
        "Never within reach, so not measured": [
            card.name for card in main.cards if card.id not in offered and not card.does_nothing
        ],
    }
    return [Finding(f"{label}: {listed(names)}.") for label, names in lists.items() if names]


def _measure(request: Request, size: Size, play: Play) -> tuple[list[Row], Offers, float]:
    """Every level's rows; the main strategy's first experiment, and the variance that pairing saved in it."""
    rule_sets, deck, bots = request.rule_sets(), request.rules.deck, request.bots
    ids = {find_card(deck, name).id for name in request.options.get("cards", ())} or {card.id for card in deck}
    experiments = [
        Offers(rules, player, ids, request.seed, request.tolerance, 1 if player.mistakes else 5)
        for rules in rule_sets
        for player in buyers(bots, rules)
    ]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results = play(experiments, size.part(_PRINTED_SHARE))
    mains, pricing = (
        [each for each in experiments if each.strategy == bots.main.name],
        size.part((1 - _PRINTED_SHARE) / len(rule_sets)),
    )
    priced = {
        each: second_prices(request, pricing, play, rules, each, results[each])
        for rules, each in zip(rule_sets, mains, strict=True)
    }
    blanks = {card.id: {"verdict": BLANK} for card in deck if card.does_nothing}
    rows = [
        {**row, **UNPRICED, **priced.get(each, {}).get(row["card"], {}), **blanks.get(row["card"], {})}
        for each in experiments
        for row in results.rows(each)
    ]
    return rows, mains[0], variance_saved(results[mains[0]])


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rows, main, saved = _measure(request, size, play)
    own, others = rows_where(rows, strategy=main.strategy), [row for row in rows if row["strategy"] != main.strategy]
    if not own:
        cause = "within reach: play more games, or lower the prices" if main.cards else "in the deck: give it a copy"
        return [Section("cards", _QUESTION, [Finding(f"No card was measured, since none was {cause}.")])]
    by_count = [rows_where(own, players=count) for count in dict.fromkeys(row["players"] for row in own)]
    titles, findings = zip(*(_overview(request, each, rows) for each in by_count), strict=True)
    findings[0].extend(_left_out(main, by_count[0], len(by_count[0]) <= _TOLD_ONE_BY_ONE))
    chart = Chart(
        "rows",
        titles[0],
        _AXIS,
        "$name ($cost)",
        "$verdict",
        reference="no gain",
        tolerance=request.tolerance,
        only={"players": [own[0]["players"]]},
    )
    method = (
        "When a card is first within reach, the game is played on twice: once buying it, and once never buying it."
        f" Prices are in brackets. The ranges allow for testing {counted(len(main.cards), 'cards')}, and cards whose"
        f" ranges overlap are tied. {pairing_note([saved])}"
    )
    return [
        Section(
            "cards", _QUESTION, [finding for each in findings for finding in each], own, chart, method, headline=True
        ),
        *_reprice_section(request, by_count[0], rows),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
