"""The pages on how energy should be spent."""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL, Wording, casual_beside, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import listed
from playtest.reports.findings.scales import standing_columns, standing_text
from playtest.reports.findings.sections import GOOD, PLAIN, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.rows import where
from playtest.reports.tokyo.energy.judge import EnergyVerdict
from playtest.reports.tokyo.energy.measure import OWN, League

_LABELS = {
    "never": "never buy",
    "cheapest": "cheapest first",
    "save": "save for the best",
    "points": "points cards only",
    "keep_early": "keep cards early",
    "best_value": "best value",
    "sweeping": "best value and sweep",
    OWN: "judging each card",
}
_HABITS = {
    "never": "buy nothing",
    "cheapest": "buy the cheapest card at every chance",
    "save": "save up for the best card on show",
    "points": "buy only cards that give points",
    "keep_early": "buy keep cards early, and points later",
    "best_value": "buy the best bargain on show, if there is one",
    "sweeping": "buy the best bargain on show, and sweep a poor market when rich",
}
_RANKING = Wording("is among the best policies", "is beaten", "", "won most often, which may be luck")
_SWEEPING = Wording("pays", "loses games", "matters little", "may or may not matter")


def _rows(league: League) -> list[Row]:
    rows = []
    for policy, each in league.results.items():
        row = {"players": league.players, "policy": policy, "strategy": league.strategy, "label": _LABELS[policy]}
        row |= standing_columns(each.standing)
        for name, amount in each.ledger.items():
            row |= amount.row(name)
        rows.append({**row, "appetite": each.appetite})
    return rows


def _best_policy(verdict: EnergyVerdict, leagues: Sequence[League], bots: Bots) -> Finding:
    best, casual = verdict.league.best, casual_beside(where(leagues, players=verdict.players), bots.main.name)
    aside = "".join(f" With {CASUAL} play, '{_LABELS[each.best.policy]}' wins most." for each in casual)
    if len(verdict.tied) == len(verdict.league.results) - 1:
        return Finding(f"With {verdict.players} players, no policy is shown to be better than another.{aside}")
    evidence = f": it {standing_text(best.standing, 'is average')}."
    if tied := [f"'{_LABELS[other]}'" for other in verdict.tied]:
        evidence += f" It is too close to tell from {listed(tied)}."
    subject, quantity = (
        f"With {verdict.players} players, '{_LABELS[best.policy]}'",
        "Its lead over the best of the rest",
    )
    return stated(verdict.lead, subject, _RANKING, evidence + aside, title=bots.title, quantity=quantity)


def _sweeping(verdict: EnergyVerdict, bots: Bots) -> Finding:
    opening = f"With {verdict.players} players"
    if not verdict.sweeping:
        return Finding(f"{opening} the bot never swept in a finished game, so sweeping was not measured.")
    return stated(verdict.sweeping, f"{opening}, sweeping", _SWEEPING, title=bots.title)


def _habit(verdict: EnergyVerdict) -> str:
    """Return the simple habit to recommend, or nothing."""
    policy = verdict.rule_of_thumb.policy
    return _HABITS[policy] if verdict.buying_pays and policy != "never" else ""


def _score(verdict: EnergyVerdict, title: str) -> Score:
    text, results = f"With {verdict.players} players, a monster that never buys a card is", verdict.league.results
    text += " clearly behind." if verdict.buying_pays else " not shown to be behind."
    if habit := _habit(verdict):
        text += f" A good simple habit is to {habit}."
    chosen = (verdict.league.best, verdict.rule_of_thumb, results["cheapest"], results["never"])
    shown = {_LABELS[each.policy]: each.standing for each in chosen}
    bars = [Bar(label, 100 * each.result.value, None, 100 * each.fair) for label, each in shown.items()]
    label, tone = ("Worth spending", GOOD) if verdict.buying_pays else ("Not clear yet", PLAIN)
    return Score("Energy", label, tone, text, "Wins in 100, by how a monster buys", bars, "average", title)


def _advice(verdict: EnergyVerdict) -> str:
    if habit := _habit(verdict):
        return f"Leave the energy rules alone. Tell new players to {habit}."
    return "If cards are meant to matter, make them cheaper or stronger, or play more games to be sure."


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
        f"In a game of {players}, '{best['label']}' earns {best['earned']:.1f} energy, buys {best['cards']:.1f} cards"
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
    answer, *details = (_best_policy(each, leagues, request.bots) for each in verdicts)
    sweeping = [_sweeping(each, request.bots) for each in verdicts]
    title = f"How often each way of buying wins, with {players} players"
    chart = Chart("rows", title, "wins in 100", "$label", reference="average", only={"players": [players]})
    method = (
        "Every set of different policies plays together, with seats rotated. With a hand-written bot's dice, each"
        " prizes energy as much as suits it best. 'Judging each card' is the best bot's own way, which its dice favour."
        " 'Best value' buys a card when the bot thinks that it is worth more than its price."
    )
    rows = [row for each in leagues for row in _rows(each)]
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    return [
        Section(
            "energy",
            "How should energy be spent?",
            [answer, Finding("Never buying a card clearly loses.")] if first.buying_pays else [answer],
            own,
            chart,
            method,
            _advice(first),
            headline=True,
            listing=listing_by_players(own, "$label", "wins in 100"),
            details=details,
            score=_score(first, request.bots.title(main)),
        ),
        _ledger_section(own, players, sweeping),
        *([Section("energy-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
