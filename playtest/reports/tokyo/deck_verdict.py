"""Is the new deck better than the old?"""

import dataclasses
from collections.abc import Collection, Mapping, Sequence

from playtest.reports.findings.prose import counted, listed, number, with_range
from playtest.reports.findings.sections import RATE, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.tokyo import combos
from playtest.reports.tokyo.changed_cards import NO_MARKET, QUESTION, TwoDecks, changed_cards, differing
from playtest.reports.tokyo.deck_measures import (
    BETTER,
    GRAVE,
    SAME,
    UNCLEAR,
    WORSE,
    Measure,
    card_measures,
    figure_measures,
    pair_measure,
)
from playtest.reports.tokyo.feats import Hand
from playtest.reports.tokyo.pairs import Confirmation, pairs_in, screen
from playtest.simulator.model.rules import Rules

_FEW_CHANGES = 8
_WHOLE_DECK_TIME = 3.5  # as a multiple of the time for a few cards
_PAIRS_SHARE = 0.5
_FINALISTS = 4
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


def _pair_rows(
    request: Request, size: Size, play: Play, pair: tuple[Rules, Rules], ids: Collection[str]
) -> list[list[Row]]:
    """Each side's likeliest pairs are played in both decks."""
    tried, finalists = [pairs_in(rules, ids) for rules in pair], dict[Hand, None]()
    for rules, own in zip(pair, tried, strict=True):
        if own:
            screening = size.part(combos.SCREEN_SHARE / len(pair))
            finalists |= dict.fromkeys(screen(request, screening, play, rules, own, _FINALISTS).finalists)
    chosen = [[hand for hand in finalists if hand in set(own)] for own in tried]
    quiet = dataclasses.replace(request, rule_flags=None)  # whose flags give only the first deck
    sides = [
        hands and Confirmation(quiet, rules, hands, request.bots.main)
        for rules, hands in zip(pair, chosen, strict=True)
    ]
    results = play([each for each in sides if each], size.part(1 - combos.SCREEN_SHARE))
    return [results.rows(each) if each else [] for each in sides]


def _row(players: int, name: str, measure: Measure, games: int, is_narrowed: bool) -> Row:
    figures = {**measure.change.row(), "games": games, "before": measure.before}
    figures |= {"after": max(measure.before + measure.change.value, 0.0), "unit": measure.unit}
    label = _LABELS[name] + " among the changed cards" * (is_narrowed and name in ("must_buys", "broken_pairs"))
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


def _new_pairs(before: Sequence[Row], after: Sequence[Row], tolerance: float) -> list[Finding]:
    old = {(row["card"], row["partner"]) for row in before if row["high"] > tolerance}
    new = [row for row in after if row["low"] > tolerance and (row["card"], row["partner"]) not in old]
    names = listed([combos.pair_name(row) for row in new])
    return [Finding(f"Now worth clearly more together than apart: {names}.")] * bool(new)


def _method(ids: Collection[str], tolerance: float) -> str:
    scope = f" Those two are counted only for the {counted(len(ids), 'changed cards')}." * bool(ids)
    return (
        "A dead card is too dear, as in the cards study, or does nothing. A must-buy gains its buyer, and a broken pair"
        f" gains beyond its two cards, over {100 * GRAVE * tolerance:g} wins in 100.{scope} One that is in doubt counts"
        " in part. Variety is the number of equally popular cards that would give the same spread. A shorter game"
        " counts as better, unless the rules file has a target for length."
    )


def deck_pages(
    request: Request, size: Size, play: Play, pairs: Sequence[tuple[Rules, Rules]], figures: Sequence[Row]
) -> list[Section]:
    changed, in_play = differing(pairs[0]), [rules["cards"] for rules in pairs[0]]
    if not all(in_play):
        return [] if any(in_play) else [Section("changed-cards", QUESTION, [NO_MARKET])]
    few = changed if len(changed) <= _FEW_CHANGES else set()
    ids = few or {card.id for rules in pairs[0] for card in rules.deck}
    size = size.scaled(1 + len(few) / _FEW_CHANGES if few else _WHOLE_DECK_TIME)
    decks = [TwoDecks(request, pair, ids) for pair in pairs]
    results, rows, findings = play(decks, size.part(1 - _PAIRS_SHARE)), list[Row](), list[Finding]()
    for pair, each in zip(pairs, decks, strict=True):
        players, sample = pair[0].players, results[each]
        before, after = _pair_rows(request, size.part(_PAIRS_SHARE / len(pairs)), play, pair, few)
        measures: Mapping[str, Measure] = {
            **card_measures(each.records(sample), ids, request.tolerance),
            "broken_pairs": pair_measure(before, after, request.tolerance),
            **figure_measures(rows_where(figures, players=players), request.tolerance, pair[1].targets.get("length")),
        }
        own = [
            _row(players, name, measure, measure.change.games or sample.deals, bool(few))
            for name, measure in measures.items()
        ]
        rows, findings = rows + own, [*findings, _summary(own), *_new_pairs(before, after, request.tolerance)]
    verdict = Section(
        "deck-verdict",
        "Is the new deck better than the old?",
        findings,
        rows,
        method=_method(few, request.tolerance),
        data={"deck_verdict": {row["figure"]: row["verdict"] for row in rows_where(rows, players=rows[0]["players"])}},
        listing=[["players", "", "verdict", "before", "after", "change", ""], *map(_line, rows)],
    )
    return [verdict, changed_cards(request, pairs, results.rows())]
