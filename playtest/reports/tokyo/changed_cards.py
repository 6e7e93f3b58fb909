"""The cards in which two decks differ. One card seldom moves the headline figures, so its own worth is shown too."""

from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.findings.prose import counted, listed, wins
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.reports.tokyo.cards import BLANK, WORTH_AXIS
from playtest.reports.tokyo.offers import Offers, offers_effort, offers_job, read_offers
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rules import Rules

_TOLD = 6
_SELDOM_BOUGHT = 0.02
_CARDS_IN_THE_USUAL_TIME = 8
_MOST_TIMES_AS_LONG = 5
_QUESTION = "What are the changed cards worth?"
_NO_MARKET = Finding("The rules say cards = false, so the change to the deck was not played.")
_BEFORE, _AFTER = (Ratio(Quantity({first: 1 / WHOLE_WIN}), Quantity({first + 1: 1})) for first in (0, 2))
"""Among one card's four readings: its gain and whether it was offered, on each side."""


def _shared_ids(jobs: Sequence[Job]) -> list[str]:
    tested = [
        [card.id for card, untested in zip(job.rules.deck, job.intervention["untested"], strict=False) if not untested]
        for job in jobs
    ]
    return [card for card in tested[0] if card in tested[-1]]


def _pair_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """The sums and cross-products of each card's own readings, without those between different cards."""
    readings = []
    for games, job in zip(rows, jobs, strict=True):
        kinds = {card.id: kind for kind, card in enumerate(job.rules.deck)}
        (offers, gains), shared = read_offers(games, job), [kinds[card] for card in _shared_ids(jobs)]
        readings += [gains[:, shared], offers["made"][:, shared].astype("i8")]
    values = np.array(readings)
    return {"card_sums": values.sum(axis=1).T, "card_products": np.einsum("igc,jgc->cij", values, values)}


class _Changes(Experiment):
    """How each card's worth moves between two decks that meet the same deals."""

    def __init__(self, before: Job, after: Job) -> None:
        self._ids, self._players = _shared_ids((before, after)), after.rules.players
        super().__init__(2, also=_pair_offers, effort=offers_effort(after.rules, len(self._ids)))
        self.add(before)
        self.add(after)

    def rows(self, sample: Sample) -> list[Row]:
        tally, changes = sample.tally, {}
        for card, sums, products in zip(self._ids, tally["card_sums"], tally["card_products"], strict=True):
            own = Sample({"deals": tally["deals"], "sums": sums, "products": products})
            changes[card] = own.difference(_AFTER, _BEFORE, CHANGE_OF_SHARE, len(self._ids))
        return [
            {"players": self._players, "card": card, **each.row(), "unit": RATE}
            for card, each in changes.items()
            if each
        ]


def _seldom_bought(rows: Sequence[Row]) -> list[Finding]:
    """Given the cards' rows under each of the rule sets."""
    most = {row["name"]: max(each["pick_rate"] for each in rows_where(rows, card=row["card"])) for row in rows}
    if not (names := [name for name, rate in most.items() if rate < _SELDOM_BOUGHT]):
        return []
    rate = 100 * max(most[name] for name in names)
    deed, took = ("hardly ever bought", f"at most {rate:.1f} in 100") if rate else ("did not buy", "none")
    return [
        Finding(
            f"This bot, {rows[0]['strategy']}, {deed} {listed(names)}: it took {took} of its offers."
            f" So the headline figures say little about {'that card' if len(names) == 1 else 'those cards'}."
        )
    ]


def _never_offered(rule_sets: Sequence[Rules], ids: Collection[str], rows: Sequence[Row]) -> list[Finding]:
    cards = {card.id: card.name for rules in rule_sets for card in rules.deck if card.id in ids and card.copies}
    names = [name for card, name in cards.items() if not rows_where(rows, card=card)]
    return [Finding(f"Never within reach, so the bot did not buy: {listed(names)}.")] if names else []


def _differing(rule_sets: Sequence[Rules]) -> set[str]:
    decks = [set(rules.deck) for rules in rule_sets]
    return {card.id for card in set.union(*decks) - set.intersection(*decks)}


def cards_in_use(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules]) -> list[Finding]:
    ids, decks = _differing(rule_sets), list({rules.deck: rules for rules in rule_sets if rules["cards"]}.values())
    if not decks:
        return [_NO_MARKET]
    experiments = [Offers(request, rules, request.bots.main, ids) for rules in decks]
    rows = play(experiments, size.to_explore()).rows()
    return _seldom_bought(rows) + _never_offered(decks, ids, rows)


def _surest_change(row: Row) -> float:
    """A new card's whole worth is its change."""
    change = estimate_in(row, "change" if "change" in row else "")
    return max(change.low, -change.high)


def _card_finding(new: Row, rows: Sequence[Row], several_counts: bool) -> Finding:
    opening = f"With {new['players']} players, being" if several_counts else "Being"
    text = (
        f"{opening} able to buy {new['name']} is now worth {wins(estimate_in(new))}: {new['verdict']}."
        f" The bot takes {100 * new['pick_rate']:.0f} offers in 100."
    )
    for old in rows_where(rows, players=new["players"], card=new["card"], rules="before"):
        text += f" Before, it took {100 * old['pick_rate']:.0f}"
        text += f"; the worth changed by {wins(estimate_in(new, 'change'))}." if "change" in new else "."
    return Finding(text)


def _measure(
    request: Request, size: Size, play: Play, pairs: Sequence[tuple[Rules, Rules]], ids: set[str]
) -> list[Row]:
    main = request.bots.main
    sides = {
        Offers(request, rules, main, ids): side
        for pair in pairs
        for side, rules in zip(("before", "after"), pair, strict=True)
    }
    sides = {offers: side for offers, side in sides.items() if offers.cards}
    jobs = [[offers_job(request, rules, main, ids) for rules in pair] for pair in pairs]
    changes = [_Changes(*both) for both in jobs if _shared_ids(both)]
    results = play([*sides, *changes], size.scaled(min(1 + len(ids) / _CARDS_IN_THE_USUAL_TIME, _MOST_TIMES_AS_LONG)))
    moved = {
        (row["players"], row["card"]): estimate_in(row).row("change") for each in changes for row in results.rows(each)
    }
    return [
        {
            **row,
            "rules": side,
            **(moved.get((row["players"], row["card"]), {}) if side == "after" else {}),
            **({"verdict": BLANK} if row["card"] in {card.id for card in offers.cards if card.does_nothing} else {}),
        }
        for offers, side in sides.items()
        for row in results.rows(offers)
    ]


def changed_cards(request: Request, size: Size, play: Play, pairs: Sequence[tuple[Rules, Rules]]) -> list[Section]:
    ids, in_play = _differing(pairs[0]), [rules["cards"] for rules in pairs[0]]
    if not all(in_play):
        return [] if any(in_play) else [Section("changed-cards", _QUESTION, [_NO_MARKET])]
    rows = _measure(request, size, play, pairs, ids)
    after = rows_where(rows, rules="after")
    after.sort(key=_surest_change, reverse=True)
    findings = [_card_finding(row, rows, len(pairs) > 1) for row in after[:_TOLD]]
    if len(after) > _TOLD:
        findings.append(
            Finding(f"These are the {_TOLD} surest changes. The table has all {counted(len(ids), 'cards')}.")
        )
    findings += _seldom_bought(rows) + _never_offered(pairs[0], ids, rows)
    chart = Chart(
        "rows",
        f"The worth of {counted(len({row['card'] for row in rows}), 'changed cards')}, before and after",
        WORTH_AXIS,
        "$name",
        "$rules",
        reference="no gain",
        tolerance=request.tolerance,
        only={"players": [rows[0]["players"]] if rows else []},
    )
    method = "Each card is valued as in the cards study. Both decks meet the same deals and dice."
    findings = findings or [Finding("The changed cards are not in the new deck.")]
    return [Section("changed-cards", _QUESTION, findings, rows, chart if rows else None, method)]
