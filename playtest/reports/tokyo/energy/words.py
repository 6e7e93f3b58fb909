"""The pages on how energy should be spent."""

import math
from collections.abc import Sequence

from playtest.reports.findings.badges import EFFECT, Wording, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import capitalised, listed, number, quoted, with_players
from playtest.reports.findings.scales import standing_columns, standing_text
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
    at_other_levels,
    rows_where,
)
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.statistics.claims import Position
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.tokyo.energy.judge import EnergyVerdict
from playtest.reports.tokyo.energy.measure import NEVER, OWN, League

_LABELS = {
    NEVER: "never buy",
    "cheapest": "buy the cheapest",
    "save": "save for the best",
    "points": "buy only points",
    "keep_early": "buy Keep cards early",
    "best_value": "buy bargains",
    "sweeping": "buy bargains and sweep",
    OWN: "decide each time",
}
_HABITS = {
    "cheapest": "Buy the cheapest card at every chance.",
    "save": "Save up for the best card on show.",
    "points": "Buy only cards that give points.",
    "keep_early": "Buy cards with lasting powers in the first half of the game, and points after that.",
    "best_value": "Buy a card only if it is a bargain, and otherwise save your energy.",
    "sweeping": "Buy only bargains. If there is none and you have energy to spare, pay to replace the cards on show.",
    OWN: "The best bot's own way: it works out what each card would do in this very game.",
}
_BARGAIN = "A card that does more for you than the energy that it costs. The page on cards names the best ones."
_BUYING = Wording("pays", "loses games", "matters little", "is not shown to pay")
_SWEEPING = Wording("pays", "loses games", "matters little", "is not shown to help or to hurt", EFFECT.slightly)
_VERDICTS = {
    Position.ABOVE: ("Worth spending", GOOD),
    Position.BELOW: ("Better not spent", BAD),
    Position.INSIDE: ("Hardly matters", BAD),
    Position.UNCLEAR: ("Not clear yet", PLAIN),
}
_NEAR_ENOUGH = 2  # times the tolerance


def _rows(league: League) -> list[Row]:
    rows = []
    for policy, each in league.results.items():
        row = {"players": league.players, "policy": policy, "strategy": league.strategy, "label": _LABELS[policy]}
        row |= standing_columns(each.standing)
        for name, amount in each.ledger.items():
            row |= amount.row(name)
        rows.append({**row, "appetite": each.appetite})
    return rows


def _named(policies: Sequence[str]) -> str:
    return listed([quoted(_LABELS[policy]) for policy in policies])


def _answer(verdict: EnergyVerdict, bots: Bots) -> Finding:
    never = verdict.league.results[NEVER].standing.result
    evidence = f". A monster with the habit {_named([verdict.habit.policy])}"
    evidence += f" {standing_text(verdict.habit.standing, 'is average')}."
    gap = verdict.buying.estimate.value
    evidence += f" One that never buys wins {number(100 * never.value)}, which is {number(100 * abs(gap), 0)}"
    evidence += " fewer." if gap > 0 else " more."
    subject = f"In {bots.play} {with_players([verdict.players])}, spending energy on cards"
    return stated(verdict.buying, subject, _BUYING, evidence, titles=bots.titles)


def _ranking(verdict: EnergyVerdict, tolerance: float) -> list[Finding]:
    best, results = verdict.habit.policy, verdict.league.results
    behind = [policy for policy in results if policy not in (OWN, NEVER, best, *verdict.tied)]
    if not verdict.tied:
        texts = [f"{_named([best])} is the best simple habit."]
    elif verdict.widest_tie <= _NEAR_ENOUGH * tolerance:
        texts = [f"The best simple habits are about equally good: {_named([best, *verdict.tied])}."]
        texts[0] += f" No two of them differ by more than {math.ceil(100 * verdict.widest_tie)} wins in 100."
    elif behind:
        texts = [f"Too few games were played to choose between {_named([best, *verdict.tied])}."]
    else:
        texts = ["No simple habit is shown to be better than another."]
    if behind and verdict.tied:
        texts.append(f"These are clearly worse: {_named(behind)}.")
    if OWN in results and verdict.league.edges[OWN, best].sign > 0:
        texts.append("A player who decides each time beats every simple habit, so buying is a real decision.")
    return list(map(Finding, texts))


def _sweeping(verdict: EnergyVerdict, bots: Bots) -> Finding:
    opening = f"With {verdict.players} players"
    if not verdict.sweeping:
        return Finding(f"{opening} the bot never swept in a finished game, so sweeping was not measured.")
    subject = f"{opening}, adding sweeps to the habit {_named(['best_value'])}"
    return stated(verdict.sweeping, subject, _SWEEPING, titles=bots.titles)


def _score(verdict: EnergyVerdict, title: str) -> Score:
    results = verdict.league.results
    chosen = [policy for policy in (OWN, verdict.habit.policy, "cheapest", NEVER) if policy in results]
    shown = {_LABELS[policy]: results[policy].standing for policy in chosen}
    bars = [Bar(label, 100 * each.result.value, None, 100 * each.fair) for label, each in shown.items()]
    caption = f"Wins in 100 by way of buying, with {verdict.players} players"
    return Score("Energy", *_VERDICTS[verdict.buying.side], caption, bars, "average", title)


def _advice(verdict: EnergyVerdict) -> str:
    if verdict.buying.side == Position.ABOVE:
        return f"Leave the energy rules alone. Give new players a tip: {quoted(_HABITS[verdict.habit.policy])}"
    if verdict.buying.side == Position.UNCLEAR:
        return "Play more games before you change the energy rules."
    return "If cards are meant to matter, make them cheaper or stronger."


def _ledger_section(rows: Sequence[Row], players: int, sweeping: list[Finding]) -> Section:
    question, counted = "Where does energy go, and does sweeping pay?", [row for row in rows if "earned" in row]
    if not rows_where(counted, players=players):
        return Section(
            "energy-use", question, [Finding(f"No game of {players} players finished."), *sweeping], joins="energy"
        )
    amounts = [
        {
            **{key: row[key] for key in ("players", "policy", "label")},
            "energy": name,
            **estimate_in(row, name).row(),
            "unit": "energy",
        }
        for row in counted
        for name in ("earned", "spent", "wasted")
    ]
    best = max(rows_where(counted, players=players), key=lambda row: row["estimate"])
    ledger = (
        f"In a game of {players}, a monster with the habit {quoted(best['label'])} earns {best['earned']:.1f} energy,"
        f" buys {best['cards']:.1f} cards"
    )
    title, axis = f"Where energy goes, with {players} players", "energy for one monster in one game"
    return Section(
        "energy-use",
        question,
        [sweeping[0], Finding(f"{ledger} and wastes {best['wasted']:.1f} energy.")],
        amounts,
        Chart("rows", title, axis, "$label", "$energy", only={"players": [players]}),
        method=(
            "Wasted energy is what is left at the end, lost on elimination, or taken by a rival's card."
            " Sweeping is paying to replace the market."
        ),
        advice="If much energy is wasted, or sweeping never pays, try a cheaper sweep or cheaper cards.",
        listing=listing_by_players(rows_where(amounts, energy="wasted"), "$label", "energy wasted"),
        details=sweeping[1:],
        joins="energy",
    )


def pages(request: Request, leagues: Sequence[League], verdicts: Sequence[EnergyVerdict]) -> list[Section]:
    """The page speaks of the first verdict's player count."""
    main, first, players = request.bots.main.name, verdicts[0], verdicts[0].players
    answer, *details = (_answer(each, request.bots) for each in verdicts)
    sweeping = [_sweeping(each, request.bots) for each in verdicts]
    title = f"How often each way of buying wins, with {players} players"
    chart = Chart("rows", title, "wins in 100", "$label", reference="average", only={"players": [players]})
    method = (
        "Every set of different policies plays together, with seats rotated. With a hand-written bot's dice, each"
        " prizes energy as much as suits it best. The best bot keeps the dice that suit its own way of buying, which"
        " favours that way a little. The habits judge a card by a fixed table of what each is worth."
    )
    rows = [row for each in leagues for row in _rows(each)]
    rows.sort(key=lambda row: (row["players"] != players, row["players"], -row["estimate"]))
    terms = {capitalised(_LABELS[policy]): text for policy, text in _HABITS.items() if policy in first.league.results}
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    return [
        Section(
            "energy",
            "How should energy be spent?",
            [answer, *_ranking(first, request.tolerance)],
            own,
            chart,
            method,
            _advice(first),
            headline=True,
            listing=listing_by_players(own, "$label", "way of buying"),
            caption="Wins in 100",
            terms=terms | {"A bargain": _BARGAIN},
            details=details,
            score=_score(first, request.bots.title(main)),
        ),
        _ledger_section(own, players, sweeping),
        *at_other_levels("energy", others),
    ]
