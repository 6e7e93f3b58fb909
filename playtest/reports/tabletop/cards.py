"""What is each card worth, against an average card of the deck?"""

import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Wording, by_level, casual_beside, jointly
from playtest.reports.findings.prose import cell, counted, listed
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
from playtest.reports.measure.bench import Play
from playtest.reports.measure.card_record import UNCLEAR
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.studies.offers import Offers, with_unclear_played_on
from playtest.reports.tabletop.sides import gain_text, gain_unit
from playtest.reports.tabletop.swaps import AVERAGE, STRONG, WEAK
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.declaration import Game

_QUESTION = "What is each card worth?"
_COLUMNS = ("players", "card", "name", "strategy", "copies", "games", "verdict", "best_rank", "worst_rank")
_SECOND_LOOK, _LEAST_TIME = 0.7, 0.15
_ON_THE_SCORECARD = 4


def _scale(game: Game) -> float:
    """From a payoff to the unit of a row."""
    return 200 * game.objective.most_paid if game.objective.unit else 1


def _in_unit(figure: float, game: Game) -> float:
    """From a row's unit to the one that is printed."""
    return figure * (1 if game.objective.unit else 100)


def _measure(request: Request, size: Size, play: Play) -> tuple[list[Row], list[str]]:
    """Each level's rows, and the names of the cards that were to be valued."""
    bots, game, deck = request.bots, request.game, request.rules.deck
    ids = {find_card(deck, name).id for name in request.options.get("cards", ())} or {card.id for card in deck}
    experiments = [
        Offers(request, rules, player, ids, bots.weight(player), size.looks if player is bots.main else 1)
        for rules in request.rule_sets()
        for player in bots.levels(rules, search=False)
    ]
    size = size.scaled(max(len(ids) / len(deck), _LEAST_TIME))
    results, again, rows = play(experiments, size), dataclasses.replace(size.scaled(_SECOND_LOOK), progress=0), []
    for each in experiments:
        for row in each.rows(with_unclear_played_on(request, again, play, each.valuation, results[each])):
            figures = {
                **(estimate_in(row) * _scale(game)).row(),
                "unit": gain_unit(game) if game.objective.unit else row["unit"],
            }
            rows.append({**{name: row[name] for name in _COLUMNS}, **figures, "reference": 0.0})
    return rows, [card.name for card in experiments[0].valuation.cards]


def _claim(row: Row, rows: Sequence[Row], request: Request) -> Claim:
    levels = by_level(rows_where(rows, players=row["players"], card=row["card"]))
    wording, band = (
        Wording(STRONG, WEAK, AVERAGE, row["verdict"]),
        Band.around(request.tolerance * _scale(request.game)),
    )
    evidence = f": having it is worth {gain_text(row, request.game)}."
    return Claim(f"{row['name']} is", wording, levels, row["strategy"], band, evidence, row["unit"])


def _extreme(word: str, ranked: Sequence[Row], game: Game) -> str:
    first = ranked[0]
    tied = [row["name"] for row in ranked[1:] if row["high"] >= first["low"] and row["low"] <= first["high"]]
    tie = f", and cannot be told from {listed(tied, 3)}" * bool(tied)
    return f"The {word} is {first['name']}, at {gain_text(first, game)}{tie}."


def _overview(own: Sequence[Row], rows: Sequence[Row], request: Request) -> Finding:
    """Of the main strategy's cards at one player count, the best first."""
    if len(own) == 1:
        return _claim(own[0], rows, request).finding(request.bots.title)
    strong, weak, unclear = (rows_where(own, verdict=kind) for kind in (STRONG, WEAK, UNCLEAR))
    text = (
        f"With {counted(own[0]['players'], 'players')}, {len(strong)} of {counted(len(own), 'cards')}"
        f" {'is' if len(strong) == 1 else 'are'} clearly {STRONG}, and {len(weak)} clearly weaker"
        + f"; {len(unclear)} cannot be judged yet"
        * bool(unclear)
    )
    ends = [_extreme("strongest", own, request.game)] * bool(strong)
    ends += [_extreme("weakest", own[::-1], request.game)] * bool(weak)
    claims = {row["name"]: _claim(row, rows, request) for row in (*strong, *weak)}
    return jointly(" ".join([f"{text}.", *ends]), claims, "", request.bots.title)


def _score(own: Sequence[Row], rows: Sequence[Row], request: Request) -> Score:
    game, (strong, weak) = request.game, (rows_where(own, verdict=kind) for kind in (STRONG, WEAK))
    verdict, tone = (f"{len(strong) + len(weak)} stand out", PLAIN) if strong or weak else ("Close in worth", GOOD)
    verdict, tone = ("Not clear yet", PLAIN) if tone == GOOD and rows_where(own, verdict=UNCLEAR) else (verdict, tone)
    text = f"With {counted(own[0]['players'], 'players')}, of {counted(len(own), 'cards')}, {len(strong)}"
    text += f" {'is' if len(strong) == 1 else 'are'} clearly {STRONG}, and {len(weak)} clearly weaker."
    casual = rows_where(casual_beside(rows, own[0]["strategy"]), players=own[0]["players"])
    pairs = [(row, row_where(casual, card=row["card"])) for row in own[:_ON_THE_SCORECARD] if row["estimate"] > 0]
    bars = [
        Bar(row["name"], _in_unit(row["estimate"], game), _in_unit(other["estimate"], game) if other else None)
        for row, other in pairs
    ]
    caption = f"The strongest cards: extra {gain_unit(game)}"
    return Score("Cards", verdict, tone, text, caption, bars, level=request.bots.title(own[0]["strategy"]))


def _advice(own: Sequence[Row]) -> str:
    if apart := [row["name"] for row in (own[0], own[-1]) if row["verdict"] in (STRONG, WEAK)]:
        return (
            f"If cards are meant to be about equal, change {listed(list(dict.fromkeys(apart)))} first, and look again."
        )
    return "Play more games before you change a card." if rows_where(own, verdict=UNCLEAR) else "Leave the cards alone."


def _listing(own: Sequence[Row], rows: Sequence[Row], request: Request) -> list[list[str]]:
    levels = dict.fromkeys((own[0]["strategy"], *(row["strategy"] for row in rows)))
    headings = [f"{gain_unit(request.game)}, {request.bots.title(name)}" for name in levels]
    lines = [
        [
            row["name"] + f", {row['players']} players" * (own[0]["players"] != own[-1]["players"]),
            row["verdict"],
            *(
                cell(row_where(rows, strategy=name, card=row["card"], players=row["players"]), signed=True)
                for name in levels
            ),
        ]
        for row in own
    ]
    return [["card", "verdict", *headings], *lines]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    if (
        request.game.objective.unit
    ):  # its tolerance is a share of the most that is paid, which is half of a payoff's range
        request = dataclasses.replace(request, tolerance=request.tolerance / 2)
    (rows, names), main, game = _measure(request, size, play), request.bots.main.name, request.game
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    unmet = [name for name in names if not rows_where(own, name=name)]
    caveats = [Finding(f"Not measured, since no player held or was offered them while choosing: {listed(unmet)}.")]
    if not own:
        return [Section("cards", _QUESTION, caveats)]
    by_count = [rows_where(own, players=count) for count in dict.fromkeys(row["players"] for row in own)]
    tolerance, title = (
        request.tolerance * _scale(game),
        f"What each card is worth, with {counted(own[0]['players'], 'players')}",
    )
    chart = Chart(
        "rows", title, f"extra {gain_unit(game)} from having it", "$name", "$verdict", reference="an average card"
    )
    method = (
        "When a card first comes to a player in a game, that game is also played with a random card of the deck in its"
        f" place. The card's worth is the difference to that player's {game.objective.unit or 'wins'}, so it allows for"
        f" its cost and for how it is played. It stands out if that is surely over "
        f"{_in_unit(tolerance, game):g} {gain_unit(game)}. The ranges allow for testing {counted(len(names), 'cards')}."
    )
    return [
        Section(
            "cards",
            _QUESTION,
            [_overview(each, rows, request) for each in by_count] + caveats * bool(unmet),
            own,
            dataclasses.replace(
                chart, tolerance=tolerance * (not game.objective.unit), only={"players": [own[0]["players"]]}
            ),
            method,
            _advice(by_count[0]),
            headline=True,
            listing=_listing(own, rows, request),
            score=_score(by_count[0], rows, request),
        ),
        *([Section("cards-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
