"""Which cards are too cheap, and which too dear?"""

from collections.abc import Sequence

from playtest.reports.findings import RATE, Chart, Finding, Row, Section, effect_across_levels
from playtest.reports.headlines import pairing_note
from playtest.reports.lab import Lab
from playtest.reports.prose import listed, wins, with_range
from playtest.reports.stats import FAIR, UNFAIR, estimate_in, verdict
from playtest.reports.tokyo.offers import MOMENTS, Offers, buyers, change_in
from playtest.reports.tokyo.prices import STEP, second_prices
from playtest.simulator.registry import game_argument
from playtest.simulator.rules import Rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.deck import find_card

TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT, UNCLEAR = (
    "too cheap",
    "too dear",
    "situational",
    "about right",
    "not clear yet",
)
_SHORT_LIST = {TOO_CHEAP: 5, TOO_DEAR: 3}
_MOST_COMPARED = 8
_PRINTED_SHARE = 0.68


def judge(offers: Offers, card: Card, tolerance: float) -> str:
    """A card that loses when forced on a monster is not too dear if it gains when the monster chooses it."""
    effect = offers.effect(card)
    if verdict(effect, tolerance) != UNFAIR:
        return ABOUT_RIGHT if verdict(effect, tolerance) == FAIR else UNCLEAR
    if effect.value > 0:
        return TOO_CHEAP
    return SITUATIONAL if offers.effect(card, "wanted", alone=True).sign > 0 else TOO_DEAR


def _rows(offers: Offers, tolerance: float) -> list[Row]:
    """Best first. A card could hold any rank from `best_rank` to `worst_rank`: those in between are tied with it."""
    effects = {card: offers.effect(card) for card in offers.offered}
    rows = []
    for card, effect in sorted(effects.items(), key=lambda item: -item[1].value):
        extras = [
            offers.effect(card, moment, alone=True).row(moment)
            for moment in MOMENTS
            if offers.effect(card, moment).games
        ]
        extras += [offers.pick_rate(card).row("pick_rate")]
        rows.append(
            {
                **{
                    "players": offers.players,
                    "card": card.id,
                    "name": card.name,
                    "strategy": offers.strategy,
                    "cost": card.cost,
                },
                **effect.row(),
                "verdict": judge(offers, card, tolerance),
                "best_rank": 1 + sum(other.low > effect.high for other in effects.values()),
                "worst_rank": sum(other.high >= effect.low for other in effects.values()),
                **{key: value for extra in extras for key, value in extra.items()},
                "reference": 0.0,
                "unit": RATE,
            }
        )
    return rows


def _card_finding(lab: Lab, row: Row, levels: Sequence[Row]) -> Finding:
    text = f"{row['name']} at {row['cost']} is {row['verdict']}: buying it is worth {wins(estimate_in(row))}"
    if row["verdict"] == ABOUT_RIGHT:
        bound = (
            lab.request.precision
            if lab.request.precision and max(row["high"], -row["low"]) <= lab.request.precision
            else None
        )
        text += f", so it has no effect beyond {100 * (bound or max(row['high'], -row['low'])):.2g} wins in 100"
    elif "second_cost" in row:
        text += f", and at {row['second_cost']} it would be {100 * row['at_second_cost']:+.1f}"
        if "break_even" in row:
            price = estimate_in(row, "break_even")
            text += (
                f"; it breaks even at about {with_range(price)}" if price.high else "; it would not pay even if free"
            )
    same = {
        each["strategy"]: estimate_in(each)
        for each in levels
        if (each["players"], each["card"]) == (row["players"], row["card"])
    }
    return effect_across_levels(f"{text}.", same, lab.tolerance)


def _short_list(rows: Sequence[Row]) -> list[Row]:
    """The surest first."""
    ordered = sorted(rows, key=lambda row: -max(row["low"], -row["high"]))
    return [
        row
        for kind, most in _SHORT_LIST.items()
        for row in [each for each in ordered if each["verdict"] == kind][:most]
    ]


def _reprice_section(lab: Lab, rows: Sequence[Row], levels: Sequence[Row]) -> list[Section]:
    short = _short_list(rows)
    if not short:
        return []
    shown = [
        {**row, "moment": moment, **estimate_in(row, moment).row()} if moment in row else None
        for row in short
        for moment in ("early", "late")
    ]
    cheap, dear = ([row["name"] for row in short if row["verdict"] == kind] for kind in _SHORT_LIST)
    title = f"Raise the price of {cheap[0]} first" if cheap else f"Lower the price of {dear[0]} first"
    cost = short[0]["cost"]
    price = min(max(round(short[0].get("break_even") or short[0].get("second_cost") or 0), cost - STEP), cost + STEP)
    return [
        Section(
            "reprice",
            "What should be repriced?",
            [_card_finding(lab, row, levels) for row in short],
            [row for row in shown if row],
            Chart(
                "rows",
                title,
                "extra wins in 100 from buying",
                "$name ($cost)",
                "bought $moment",
                reference="no gain",
                tolerance=lab.tolerance,
            ),
            method=(
                "Late means that someone is at least halfway to winning on points."
                " Each card is also played at a second price,"
                " and the break-even price is where the line through the two reaches zero."
                " Beyond those two prices it is only a"
                " guide: change the price, and measure again."
            ),
            advice=(
                "See what a new price does:"
                f" playtest study {game_argument(lab.game)} cards --card {short[0]['card']} --set"
                f" {short[0]['card']}.cost={max(price, 0)}"
            ),
            data={
                "reprice": [
                    {key: row.get(key) for key in ("card", "name", "cost", "verdict", "estimate", "break_even")}
                    for row in short
                ]
            },
        )
    ]


def _overview(lab: Lab, rows: Sequence[Row], levels: Sequence[Row]) -> tuple[str, list[Finding]]:
    named = {
        kind: [row["name"] for row in rows if row["verdict"] == kind]
        for kind in (TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT, UNCLEAR)
    }
    if len(rows) <= 3:
        return "; ".join(f"{row['name']} is {row['verdict']}" for row in rows), [
            _card_finding(lab, row, levels) for row in rows
        ]
    title = (
        f"Of {len(rows)} cards, {len(named[TOO_CHEAP])} are clearly too cheap and {len(named[TOO_DEAR])} too dear"
        f" with {rows[0]['players']} players"
    )
    tied = [row["name"] for row in rows[1:] if row["high"] >= rows[0]["low"]]
    best = _card_finding(lab, rows[0], levels)
    text = f"{title}. The best buy is {rows[0]['name']}, at {wins(estimate_in(rows[0]))}" + (
        f", tied with {listed(tied, 3)}." if tied else "."
    )
    findings = [Finding(text, best.status, best.because)]
    if named[SITUATIONAL]:
        findings.append(
            Finding(
                "Situational, since they lose if always bought but gain when the bot chooses them:"
                f" {listed(named[SITUATIONAL], 5)}."
            )
        )
    return title, findings


def study(lab: Lab, seconds: float) -> list[Section]:
    tables, deck = lab.tables(), lab.request.rules.deck
    ids = {find_card(deck, name).id for name in lab.request.options.get("cards", ())} or {card.id for card in deck}
    offers = [
        Offers(lab, rules, player, ids, 1 if player.name == "casual" else 5)
        for rules in tables
        for player in buyers(lab, rules)
    ]
    seconds *= max(len(ids) / len(deck), 0.15)
    with lab.portion(0, _PRINTED_SHARE):
        lab.play([each.experiment for each in offers], seconds * _PRINTED_SHARE)
    mains, priced = [each for each in offers if each.strategy == lab.main.name], {}
    for index, (rules, main) in enumerate(zip(tables, mains, strict=True)):
        with lab.portion(_PRINTED_SHARE, 1), lab.portion(index / len(tables), (index + 1) / len(tables)):
            priced[main] = second_prices(lab, rules, main, seconds * (1 - _PRINTED_SHARE) / len(tables))
    levels = [
        {**row, **priced.get(each, {}).get(row["card"], {})} for each in offers for row in _rows(each, lab.tolerance)
    ]
    rows = [row for row in levels if row["strategy"] == lab.main.name]
    question = "Which cards are too cheap or too dear?"
    if not rows:
        return [
            Section(
                "cards", question, [Finding("No card was ever within reach: play more games, or lower the prices.")]
            )
        ]
    by_count = [
        [row for row in rows if row["players"] == count] for count in dict.fromkeys(row["players"] for row in rows)
    ]
    titles, findings = zip(*(_overview(lab, each, levels) for each in by_count), strict=True)
    main = mains[0]
    if unseen := [card.name for card in main.cards if card not in main.offered]:
        findings[0].append(Finding(f"Never within reach, so not measured: {listed(unseen)}."))
    chart = Chart(
        "rows",
        titles[0],
        "extra wins in 100 from buying",
        "$name ($cost)",
        "$verdict",
        reference="no gain",
        tolerance=lab.tolerance,
        only={"players": [rows[0]["players"]]},
    )
    method = (
        "When a card is first within reach, the game is played on twice: once buying it, and once never buying it."
        " Prices are in brackets."
        f" The ranges allow for testing {len(main.cards)} cards, and cards whose ranges overlap are tied."
        f" {pairing_note(main.variance_saved)}"
    )
    others = [row for row in levels if row["strategy"] != lab.main.name]
    return [
        Section(
            "cards", question, [finding for each in findings for finding in each], rows, chart, method, headline=True
        ),
        *_reprice_section(lab, by_count[0], levels),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]


def compare_changed_cards(lab: Lab, before: Rules, after: Rules, seconds: float) -> list[Section]:
    """One card seldom moves the headline figures, so its own worth is shown too."""
    ids = [card.id for card in after.deck if card not in before.deck and card.copies][:_MOST_COMPARED]
    if not ids or not (before["cards"] and after["cards"]):
        return []
    sides = {name: Offers(lab, rules, lab.main, ids) for name, rules in (("before", before), ("after", after))}
    lab.play([offers.experiment for offers in sides.values() if offers.cards], seconds)
    rows = [
        {**row, "rules": name} for name, offers in sides.items() if offers.cards for row in _rows(offers, lab.tolerance)
    ]
    findings = []
    for new in (row for row in rows if row["rules"] == "after"):
        text = (
            f"Buying {new['name']} is now worth {wins(estimate_in(new))}: {new['verdict']}."
            f" The bot takes {100 * new['pick_rate']:.0f} offers in 100."
        )
        for old in (row for row in rows if (row["rules"], row["card"]) == ("before", new["card"])):
            text += (
                f" Before, it took {100 * old['pick_rate']:.0f};"
                f" the worth changed by {wins(change_in(estimate_in(new), estimate_in(old)))}."
            )
        findings.append(Finding(text))
    if not findings:
        return []
    chart = Chart(
        "rows",
        findings[0].text.partition(" (")[0],
        "extra wins in 100 from buying",
        "$name",
        "$rules",
        reference="no gain",
        tolerance=lab.tolerance,
    )
    return [
        Section(
            "changed-cards",
            "What are the changed cards worth?",
            findings,
            rows,
            chart,
            "Each card is bought, and passed, at its first affordable offer.",
        )
    ]
