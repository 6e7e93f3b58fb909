"""Which cards are too cheap, and which too dear?"""

from collections.abc import Sequence

from playtest.reports.findings.claims import CASUAL, Band, Claim, Wording, by_level, casual_beside, jointly
from playtest.reports.findings.prose import counted, listed, number, wins, with_range
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import pairing_note
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, round_up
from playtest.reports.tokyo.card_list import card_list
from playtest.reports.tokyo.card_record import (
    ABOUT_RIGHT,
    BLANK,
    BORDERLINE,
    HARDLY_EVER,
    SITUATIONAL,
    TOO_CHEAP,
    TOO_DEAR,
    UNCLEAR,
    WORTHLESS,
)
from playtest.reports.tokyo.offers import Offers, Valuation, buyers, variance_saved
from playtest.reports.tokyo.prices import UNPRICED, second_prices
from playtest.simulator.tokyo.deck import find_card

WORTH_AXIS = "extra wins in 100 from being able to buy it"
_QUESTION = "Which cards are too cheap or too dear?"
_SHORT_LIST = {TOO_CHEAP: 5, TOO_DEAR: 3, WORTHLESS: 2}
_FIRST_STEPS = {
    TOO_CHEAP: "Raise the price of {} first",
    TOO_DEAR: "Lower the price of {} first",
    WORTHLESS: "No price mends {}: change what it does",
}
_PRINTED_SHARE = 0.8
_LEAST_TIME = 0.15  # of a whole deck's
_TOLD_ONE_BY_ONE = 3
_DUEL, _DUEL_WEIGHT = 2, 0.35


def _second_price(row: Row) -> str:
    cost, verdict = row["second_cost"], row["second_verdict"]
    if cost is None:
        return ""
    if verdict is None:
        return f" At {cost} it was never face up."
    there = f"{number(100 * row['at_second_cost'], signed=True)}"
    if row["break_even"] is not None:
        limit = with_range(estimate_in(row, "break_even"))
        return f" At {cost} it is {there}, and it is too cheap below about {limit}."
    if verdict == WORTHLESS:
        return " Even for nothing, it is hardly ever bought."
    if verdict == row["verdict"]:
        return f" It is still {verdict} at {cost}, at {there}."
    return f" At {cost} it is {there}" + ("." if verdict == UNCLEAR else f", and {verdict}.")


def _evidence(row: Row, request: Request) -> str:
    taken = f"taken at {100 * row.get('pick_rate', 0):.0f} offers in 100" if row["buy_rate"] else "never bought"
    taken = taken if row["reach_rate"] else "never within reach"
    if row["verdict"] == TOO_DEAR and row["buy_rate"]:
        taken = f"within reach in {100 * row['reach_rate']:.0f} of 100 games that show it, then {taken}"
    text = f": it is {taken}, and being able to buy it is worth {wins(estimate_in(row))}"
    bound, precision = max(row["high"], -row["low"]), request.precision
    if bound <= request.tolerance and row["verdict"] in (ABOUT_RIGHT, BLANK):
        bound = 100 * precision if precision and bound <= precision else round_up(100 * bound)
        return f"{text}, so it has no effect beyond {bound:g} wins in 100."
    if row["verdict"] == SITUATIONAL and "wanted" in row:
        return f"{text}, or {wins(estimate_in(row, 'wanted'))} when it is taken."
    return f"{text}.{_second_price(row)}"


def _claim(row: Row, rows: Sequence[Row], request: Request) -> Claim:
    """That a card is too dear is a claim about how often it is bought. Any other is about its worth."""
    same, verdict = rows_where(rows, players=row["players"], card=row["card"]), row["verdict"]
    subject, evidence = f"{row['name']} at {row['cost']} is", _evidence(row, request)
    if verdict in (TOO_DEAR, WORTHLESS):
        picks, band = {each["strategy"]: estimate_in(each, "buy_rate") for each in same}, Band(HARDLY_EVER, 1)
        wording = Wording("", verdict, "", "")
        return Claim(
            subject, wording, picks, row["strategy"], band, evidence, quantity="In 100 showings, the number bought"
        )
    wording = Wording(TOO_CHEAP, "", verdict, verdict)
    return Claim(subject, wording, by_level(same), row["strategy"], Band(-1, request.tolerance), evidence)


def _blank_finding(row: Row, request: Request) -> Finding:
    return Finding(f"{row['name']} at {row['cost']} does nothing, so it is not priced{_evidence(row, request)}")


def _short_list(rows: Sequence[Row]) -> list[Row]:
    """The surest first."""
    ordered = sorted(rows, key=lambda row: -row["low"] if row["verdict"] == TOO_CHEAP else row["buy_rate_high"])
    return [row for kind, most in _SHORT_LIST.items() for row in rows_where(ordered, verdict=kind)[:most]]


def _reprice_section(request: Request, own: Sequence[Row], rows: Sequence[Row]) -> list[Section]:
    if not (short := _short_list(own)):
        return []
    shown = [
        {**row, "moment": moment, **estimate_in(row, moment).row()}
        for row in short
        for moment in ("early", "late")
        if moment in row
    ]
    title = _FIRST_STEPS[short[0]["verdict"]].format(short[0]["name"])
    command = request.follow_up("reprice", [short[0]["players"]])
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
                WORTH_AXIS,
                "$name ($cost)",
                "within reach $moment",
                reference="no gain",
                tolerance=request.tolerance,
            ),
            method=(
                "Late means that someone is at least halfway to winning on points. Each of these cards is also played"
                " at a second price. If it is too cheap at only one of the two, prices between them are played to find"
                " the limit. No figure is given beyond the prices played."
            ),
            advice=command and f"Get the whole deck back with new prices: {command}",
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
        text += f" For {CASUAL} players, the clearly cheap cards number {len(also)}, of which {both} are the same."
    claims = {row["name"]: _claim(row, rows, request) for row in (*cheap, *dear)}
    lists = {"Situational, since they are seldom taken": SITUATIONAL, "Not worth having, even for nothing": WORTHLESS}
    named = {label: [row["name"] for row in rows_where(own, verdict=kind)] for label, kind in lists.items()}
    findings = [Finding(f"{label}: {listed(names, 5)}.") for label, names in named.items() if names]
    return title, [jointly(text.strip(), claims, ""), *findings]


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
    experiments = [
        Offers(request, rules, player, ids, bots.weight(player))
        for rules in rule_sets
        for player in buyers(bots, rules)
    ]
    duels = [] if request.players else request.rule_sets([request.rules.players, _DUEL])[1:]
    extra = [Offers(request, rules, bots.main, ids, _DUEL_WEIGHT * bots.weight(bots.main)) for rules in duels]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results = play([*experiments, *extra], size.part(_PRINTED_SHARE))
    mains = [each for each in experiments if each.valuation.strategy == bots.main.name]
    pricing = size.part((1 - _PRINTED_SHARE) / len(mains))
    priced = {each: second_prices(request, pricing, play, each.valuation, results[each]) for each in mains}
    rows = [
        {**row, **UNPRICED, **priced.get(each, {}).get(row["card"], {})}
        for each in (*experiments, *extra)
        for row in results.rows(each)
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
            "cards", _QUESTION, [finding for each in findings for finding in each], own, chart, method, headline=True
        ),
        card_list(main.cards, mains, counts),
        *_reprice_section(request, by_count[0], rows),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
