"""The page on whether the new deck is better than the old."""

from collections.abc import Collection, Mapping, Sequence

from playtest.reports.decks.combos.measure import PairValue
from playtest.reports.decks.combos.words import pair_name
from playtest.reports.decks.comparison.judge import (
    BETTER,
    GRAVE,
    SAME,
    UNCLEAR,
    WORSE,
    Measure,
)
from playtest.reports.decks.comparison.measure import BothDecks
from playtest.reports.findings.prose import counted, listed, number, with_range
from playtest.reports.findings.sections import RATE, Finding, Row, Section, rows_where
from playtest.reports.statistics.intervals import estimate_in

_LABELS = {
    "dead_cards": "dead cards",
    "must_buys": "must-buys",
    "variety": "variety among winners' purchases",
    "broken_pairs": "broken pairs",
    "seats": "fairness of the seats",
    "length": "length",
    "skill": "reward for skill",
}
_UNITS = {"seats": "largest gap, in 100", "skill": "wins in 100 among weaker bots"}


def _row(players: int, name: str, measure: Measure, games: int, is_narrowed: bool) -> Row:
    figures = {**measure.change.row(), "games": games, "before": measure.before}
    figures |= {"after": max(measure.before + measure.change.value, 0.0), "unit": measure.unit}
    label = _LABELS[name]
    if is_narrowed and name in ("must_buys", "broken_pairs"):
        label += " among the changed cards"
    return {"players": players, "figure": name, "label": label, "verdict": measure.verdict, **figures}


def _line(row: Row) -> list[str]:
    scale = 100 if row["unit"] == RATE else 1
    before, after = (number(scale * row[side]) for side in ("before", "after"))
    change = with_range(estimate_in(row) * scale, signed=True)
    return [
        str(row["players"]),
        row["label"],
        row["verdict"],
        before,
        after,
        change,
        _UNITS.get(row["figure"]) or row["unit"],
    ]


def _summary(rows: Sequence[Row]) -> Finding:
    found = {kind: [row["label"] for row in rows_where(rows, verdict=kind)] for kind in (BETTER, WORSE, SAME, UNCLEAR)}
    overall = {
        (True, False): "is better",
        (False, True): "is worse",
        (True, True): "is better in some ways and worse in others",
        (False, False): "is not shown to be better or worse" if found[UNCLEAR] else "is much the same",
    }[bool(found[BETTER]), bool(found[WORSE])]
    details = " ".join(f"{kind.capitalize()}: {listed(labels)}." for kind, labels in found.items() if labels)
    return Finding(f"With {rows[0]['players']} players, the new deck {overall}. {details}")


def _new_pairs(before: Sequence[PairValue], after: Sequence[PairValue], tolerance: float) -> list[Finding]:
    old = {each.hand for each in before if each.estimate.high > tolerance}
    new = [pair_name(each) for each in after if each.estimate.low > tolerance and each.hand not in old]
    return [Finding(f"Now worth clearly more together than apart: {listed(new)}.")] if new else []


def _method(ids: Collection[str], tolerance: float) -> str:
    scope = f" Those two are counted only for the {counted(len(ids), 'changed cards')}." if ids else ""
    return (
        "A dead card is too dear, as in the cards study, or does nothing. A must-buy gains its buyer, and a broken pair"
        f" gains beyond its two cards, over {100 * GRAVE * tolerance:g} wins in 100.{scope} One that is in doubt counts"
        " in part. Variety is the number of equally popular cards that would give the same spread. A shorter game"
        " counts as better, unless the rules file has a target for length."
    )


def page(found: Sequence[BothDecks], verdicts: Sequence[Mapping[str, Measure]], tolerance: float) -> Section:
    rows, findings = list[Row](), list[Finding]()
    for decks, measures in zip(found, verdicts, strict=True):
        own = [
            _row(decks.rules[0].players, name, measure, measure.change.games or decks.deals, decks.is_narrowed)
            for name, measure in measures.items()
        ]
        rows += own
        findings += [_summary(own), *_new_pairs(decks.pairs[0], decks.pairs[1], tolerance)]
    return Section(
        "deck-verdict",
        "Is the new deck better than the old?",
        findings,
        rows,
        method=_method(found[0].valued if found[0].is_narrowed else (), tolerance),
        data={"deck_verdict": {row["figure"]: row["verdict"] for row in rows_where(rows, players=rows[0]["players"])}},
        listing=[["players", "", "verdict", "before", "after", "change", ""], *map(_line, rows)],
    )
