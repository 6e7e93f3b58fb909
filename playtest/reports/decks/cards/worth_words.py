"""The page on what each card is worth, against an average card of the deck."""

from collections.abc import Mapping, Sequence

from playtest.reports.decks.card_record import AVERAGE, STRONG, UNCLEAR, WEAK
from playtest.reports.decks.card_table import card_table
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.offers import CardValue
from playtest.reports.findings.badges import Title, Wording, casual_beside, jointly, stated
from playtest.reports.findings.prose import cell, counted, listed
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import (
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
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import first_where, where
from playtest.simulator.batch.estimates import Estimate

_QUESTION = "What is each card worth?"
_ON_THE_SCORECARD = 4


def _worth(value: CardValue, scale: Scale) -> Estimate:
    """Return the worth, which was measured in payoffs, as wins or as a share of the most that can be paid."""
    return value.estimate * scale.objective.payoff_span


def _extreme(word: str, ranked: Sequence[CardVerdict], scale: Scale) -> str:
    first, *others = (each.value for each in ranked)
    text, ends = f"The {word} is {first.card.name}, at {scale.change(_worth(first, scale))}", first.estimate
    if tied := [each.card.name for each in others if each.estimate.high >= ends.low and each.estimate.low <= ends.high]:
        text += f", and cannot be told from {listed(tied, 3)}"
    return f"{text}."


def _overview(own: Sequence[CardVerdict], scale: Scale, title: Title) -> Finding:
    if len(own) == 1:
        value, factor = own[0].value, scale.factor * scale.objective.payoff_span
        wording, evidence = (
            Wording(STRONG, WEAK, AVERAGE, value.verdict),
            f": having it is worth {scale.change(_worth(value, scale))}.",
        )
        return stated(own[0].claim, f"{value.card.name} is", wording, evidence, title=title, factor=factor)
    strong, weak, unclear = (where(own, verdict=kind) for kind in (STRONG, WEAK, UNCLEAR))
    text = (
        f"With {counted(own[0].value.players, 'players')}, {len(strong)} of {counted(len(own), 'cards')}"
        f" {'is' if len(strong) == 1 else 'are'} clearly {STRONG}, and {len(weak)} clearly weaker"
    )
    text += f"; {len(unclear)} cannot be judged yet." if unclear else "."
    if strong:
        text += f" {_extreme('strongest', own, scale)}"
    if weak:
        text += f" {_extreme('weakest', own[::-1], scale)}"
    return jointly(text, {each.value.card.name: each.claim for each in (*strong, *weak)}, "", title)


def _score(own: Sequence[CardVerdict], found: CardValues, scale: Scale, bots: Bots) -> Score:
    strong, weak, players = where(own, verdict=STRONG), where(own, verdict=WEAK), own[0].value.players
    if strong or weak:
        verdict, tone = f"{len(strong) + len(weak)} stand out", PLAIN
    else:
        verdict, tone = ("Not clear yet", PLAIN) if where(own, verdict=UNCLEAR) else ("Close in worth", GOOD)
    text = f"With {counted(players, 'players')}, of {counted(len(own), 'cards')}, {len(strong)}"
    text += f" {'is' if len(strong) == 1 else 'are'} clearly {STRONG}, and {len(weak)} clearly weaker."
    bars = []
    for value in (each.value for each in own[:_ON_THE_SCORECARD] if each.value.estimate.value > 0):
        beside = first_where(casual_beside(found.rows, bots.main.name), players=players, card=value.card)
        casual = scale.factor * _worth(beside, scale).value if beside else None
        bars.append(Bar(value.card.name, scale.factor * _worth(value, scale).value, casual))
    caption = f"The strongest cards: extra {scale.noun}"
    return Score("Cards", verdict, tone, text, caption, bars, level=bots.title(bots.main.name))


def _advice(own: Sequence[CardVerdict]) -> str:
    if apart := {each.value.card.name: None for each in (own[0], own[-1]) if each.verdict in (STRONG, WEAK)}:
        return f"If cards are meant to be about equal, change {listed(list(apart))} first, and look again."
    return "Play more games before you change a card." if where(own, verdict=UNCLEAR) else "Leave the cards alone."


def _listing(own: Sequence[Row], rows: Sequence[Row], request: Request) -> list[list[str]]:
    levels = dict.fromkeys((own[0]["strategy"], *(row["strategy"] for row in rows)))
    headings = [f"{Scale(request.game.objective).noun}, {request.bots.title(name)}" for name in levels]
    lines = [
        [
            row["name"] if own[0]["players"] == own[-1]["players"] else f"{row['name']}, {row['players']} players",
            row["verdict"],
            *(
                cell(row_where(rows, strategy=name, card=row["card"], players=row["players"]), signed=True)
                for name in levels
            ),
        ]
        for row in own
    ]
    return [["card", "verdict", *headings], *lines]


def pages(request: Request, found: CardValues, verdicts: Mapping[int, list[CardVerdict]]) -> list[Section]:
    scale, main = Scale(request.game.objective), request.bots.main.name
    pairs = zip(found.rows, card_table(found.rows), strict=True)
    rows = [{**row, **scale.columns(_worth(value, scale))} for value, row in pairs]
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    findings = [_overview(each, scale, request.bots.title) for each in verdicts.values()]
    if unmet := [card.name for card in found.cards if not rows_where(own, card=card.id)]:
        findings.append(
            Finding(f"Not measured, since no player held or was offered them while choosing: {listed(unmet)}.")
        )
    if not own:
        return [Section("cards", _QUESTION, findings or [Finding("No card was measured, since none was in the deck.")])]
    players, first = next(iter(verdicts.items()))
    chart = Chart(
        "rows",
        f"What each card is worth, with {counted(players, 'players')}",
        f"extra {scale.noun} from having it",
        "$name",
        "$verdict",
        reference="an average card",
        tolerance=scale.band(request.tolerance),
        only={"players": [players]},
    )
    limit = scale.factor * request.tolerance * scale.objective.payoff_span
    method = (
        "When a card first comes to a player in a game, that game is also played with a random card of the deck in its"
        f" place. The card's worth is the difference to that player's {scale.objective.unit or 'wins'}, so it allows"
        f" for its cost and for how it is played. It stands out if that is surely over {limit:g} {scale.noun}."
        f" The ranges allow for testing {counted(len(found.cards), 'cards')}."
    )
    listing, score = _listing(own, rows, request), _score(first, found, scale, request.bots)
    page = Section("cards", _QUESTION, findings, own, chart, method, _advice(first), True, listing=listing, score=score)
    return [page, Section("cards-by-skill", "The same at other skill levels", [], others)] if others else [page]
