"""The cards in which two decks differ. One card seldom moves the headline figures, so its own worth is shown too."""

from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.findings.prose import counted, listed, wins
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.card_record import CardRecord
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.reports.studies.offers import Offers, Valuation, count_offers, offers_effort, offers_job, read_offers
from playtest.reports.tokyo.card_claims import WORTH_AXIS
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card

_TOLD = 6
_SELDOM_BOUGHT = 0.02
QUESTION = "What are the changed cards worth?"
NO_MARKET = Finding("The rules say cards = false, so the change to the deck was not played.")
_SIDES = ("before", "after")
_BEFORE, _AFTER = (Ratio(Quantity({first: 1 / WHOLE_WIN}), Quantity({first + 1: 1})) for first in (0, 2))
"""Among one card's four readings: its gain and whether it was shown, on each side."""


def _shared_ids(jobs: Sequence[Job]) -> list[str]:
    tested = [
        [card.id for card, untested in zip(job.rules.deck, job.intervention["untested"], strict=False) if not untested]
        for job in jobs
    ]
    return [card for card in tested[0] if card in tested[-1]]


def _pair_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Each side's counts, and the sums and cross-products of each card's own readings."""
    readings = []
    for games, job in zip(rows, jobs, strict=True):
        kinds = {card.id: kind for kind, card in enumerate(job.rules.deck)}
        (offers, gains), shared = read_offers(games, job), [kinds[card] for card in _shared_ids(jobs)]
        readings += [gains[:, shared], offers["shown"][:, shared].astype("i8")]
    values, sides = np.array(readings), zip(_SIDES, rows, jobs, strict=True)
    counts = {f"{side} {name}": each for side, games, job in sides for name, each in count_offers(games, job).items()}
    return {**counts, "card_sums": values.sum(axis=1).T, "card_products": np.einsum("igc,jgc->cij", values, values)}


class TwoDecks(Experiment):
    """The cards with these ids, in two decks that meet the same deals."""

    def __init__(self, request: Request, pair: tuple[Rules, Rules], ids: Collection[str]) -> None:
        main = request.bots.main
        super().__init__(also=_pair_offers, effort=offers_effort(pair[1], min(len(ids), len(pair[1].deck))))
        self.valuations = [Valuation(rules, main.name, ids, request.tolerance) for rules in pair]
        for rules in pair:
            self.add(offers_job(request, rules, main, ids))

    @staticmethod
    def _tally(sample: Sample, side: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(f"{side} "): each for name, each in sample.tally.items()}

    def records(self, sample: Sample) -> list[dict[Card, CardRecord]]:
        """Before, and after."""
        return [each.records(self._tally(sample, side)) for side, each in zip(_SIDES, self.valuations, strict=True)]

    def _changes(self, sample: Sample) -> dict[str, Row]:
        tally, shared, changes = sample.tally, _shared_ids(self.task.jobs), {}
        for card, sums, products in zip(shared, tally["card_sums"], tally["card_products"], strict=True):
            own = Sample({"deals": tally["deals"], "sums": sums, "products": products})
            change = own.difference(_AFTER, _BEFORE, CHANGE_OF_SHARE, len(shared))
            changes[card] = change.row("change") if change else {}
        return changes

    def rows(self, sample: Sample) -> list[Row]:
        changes = self._changes(sample)
        return [
            {**row, "rules": side, **(changes.get(row["card"], {}) if side == "after" else {})}
            for side, valuation in zip(_SIDES, self.valuations, strict=True)
            for row in valuation.rows(self._tally(sample, side))
        ]

    def also_printed(self, sample: Sample) -> list[Estimate]:
        return [estimate_in(row, "change") for row in self.rows(sample) if "change" in row]


def _seldom_bought(rows: Sequence[Row]) -> list[Finding]:
    """Given the cards' rows under each of the rule sets."""
    most = {row["name"]: max(each.get("pick_rate", 0) for each in rows_where(rows, card=row["card"])) for row in rows}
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
    return [Finding(f"Never face up, so the bot did not buy: {listed(names)}.")] if names else []


def differing(rule_sets: Sequence[Rules]) -> set[str]:
    decks = [set(rules.deck) for rules in rule_sets]
    return {card.id for card in set.union(*decks) - set.intersection(*decks)}


def cards_in_use(request: Request, size: Size, play: Play, rule_sets: Sequence[Rules]) -> list[Finding]:
    ids, decks = differing(rule_sets), list({rules.deck: rules for rules in rule_sets if rules["cards"]}.values())
    if not decks:
        return [NO_MARKET]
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
        f" It is bought in {100 * new['buy_rate']:.0f} of 100 games that show it."
    )
    for old in rows_where(rows, players=new["players"], card=new["card"], rules="before"):
        text += f" Before, that was {100 * old['buy_rate']:.0f}"
        text += f"; the worth changed by {wins(estimate_in(new, 'change'))}." if "change" in new else "."
    return Finding(text)


def changed_cards(request: Request, pairs: Sequence[tuple[Rules, Rules]], valued: Sequence[Row]) -> Section:
    ids = differing(pairs[0])
    rows = [row for row in valued if row["card"] in ids]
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
    return Section("changed-cards", QUESTION, findings, rows, chart if rows else None, method)
