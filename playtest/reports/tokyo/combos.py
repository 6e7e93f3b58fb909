"""Which cards are worth more together than apart, and how wild can a turn get?"""

from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import counted, listed, number, wins
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.tokyo.feats import ENDLESS, Sighting
from playtest.reports.tokyo.pairs import Confirmation, Screening, pairs_in, replay_command, screen
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.state import Feat

SECONDS = 190
COMBO, NO_COMBO, UNCLEAR = "stronger together", "no stronger", "not clear yet"
SCREEN_SHARE = 0.4
_FINALISTS = 12
_PAIRS_IN_THE_USUAL_TIME, _LEAST_TIME = 2000, 0.03
_QUESTION = "Which cards are worth more together than apart?"
_WORDING = Wording("are worth clearly more together than apart", "", "gain little from each other", "may be a combo")
_FEATS = {  # each one's name, its unit, and the least that is worth telling
    Feat.POINTS: ("Most points in one turn", "points", 1),
    Feat.DAMAGE: ("Most damage to rivals in one turn", "hearts", 1),
    Feat.PURCHASES: ("Most cards bought in one turn", "cards", 2),
    Feat.TURNS_IN_A_ROW: ("Most turns in a row", "turns", 2),
    ENDLESS: ("Most games that never ended", "games in 100", 0),
}
_RUNNERS_UP = 2


def verdict_on(row: Row, tolerance: float) -> str:
    return COMBO if row["low"] > tolerance else NO_COMBO if row["high"] <= tolerance else UNCLEAR


def pair_name(row: Row) -> str:
    return f"{row['name']} and {row['partner_name']}"


def screening_size(size: Size, pairs: int) -> Size:
    return size.part(SCREEN_SHARE).scaled(min(max(pairs / _PAIRS_IN_THE_USUAL_TIME, _LEAST_TIME), 2))


def _pair_finding(row: Row, rows: Sequence[Row], tolerance: float) -> Finding:
    one, other, both = (number(100 * row[key], signed=True) for key in ("card_alone", "partner_alone", "together"))
    evidence = f": starting with them gains {one} and {other} wins in 100 apart, and {both} together."
    evidence += f" The difference is {wins(estimate_in(row))}."
    levels = by_level(rows_where(rows, **{key: row[key] for key in ("players", "card", "partner")}))
    band = Band(-2, tolerance)
    return Claim(pair_name(row), _WORDING, levels, row["strategy"], band, evidence, quantity="The difference").finding()


def _pair_findings(own: Sequence[Row], rows: Sequence[Row], tried: int, tolerance: float) -> list[Finding]:
    """At one player count."""
    found, unclear = (rows_where(own, verdict=kind) for kind in (COMBO, UNCLEAR))
    text = f"With {own[0]['players']} players, {len(found) or 'none'} of the {counted(tried, 'pairs')} tried"
    text += (
        f" {'are' if len(found) > 1 else 'is'} shown to be worth over {100 * tolerance:g} more wins in 100 together."
    )
    text += " That is all that were played in full, so there may be more." * (tried > len(found) == len(own))
    findings = [Finding(text), *(_pair_finding(row, rows, tolerance) for row in found)]
    findings += [Finding(f"Not clear yet: {listed([pair_name(row) for row in unclear], 5)}.")] * bool(unclear)
    shown = [Finding(f"{pair_name(row)}, in a quick win: {row['replay']}") for row in found if row["replay"]]
    return findings + shown


def _extreme_row(request: Request, sighting: Sighting) -> Row:
    rules, (_, unit, _) = sighting.job.rules, _FEATS[sighting.feat]
    hand = [find_card(rules.deck, name) for name in sighting.hand]
    amount = 100 * sighting.amount if sighting.feat == ENDLESS else sighting.amount
    return {
        "players": rules.players,
        "strategy": sighting.job.players[0].name,
        "feat": "endless" if sighting.feat == ENDLESS else Feat(sighting.feat).name.lower(),
        **dict.fromkeys(("estimate", "low", "high"), float(amount)),
        "games": sighting.games,
        "unit": unit,
        "cards": " and ".join(card.name for card in hand) or "no cards",
        "turn": sighting.turn,
        "replay": replay_command(request, sighting.job, sighting.hand, sighting.game, sighting.turn),
    }


def _extremes_section(request: Request, seen: Sequence[Sighting]) -> Section:
    rows, findings = [], []
    for feat, (label, unit, least) in _FEATS.items():
        ordered = sorted((each for each in seen if each.feat == feat and each.amount >= least), key=lambda s: -s.amount)
        by_hand: dict[object, Sighting] = {}
        for each in ordered:
            by_hand.setdefault(each.hand, each)
        if own := [_extreme_row(request, each) for each in list(by_hand.values())[: 1 + _RUNNERS_UP]]:
            amount = counted(float(f"{own[0]['estimate']:.3g}") if feat == ENDLESS else own[0]["estimate"], unit, None)
            text = f"{label}: {amount}, when the first monster began with {own[0]['cards']}."
            findings.append(Finding(text + f" See turn {own[0]['turn']}: {own[0]['replay']}" * bool(own[0]["replay"])))
        rows += own
    if not rows_where(rows, feat="endless"):
        findings.append(Finding("No loop was found: every game ended."))
    method = "These are single turns from all the games of the screening, so they show what can happen, not how often."
    return Section("extremes", "How wild can a turn get?", findings, rows, method=method)


def _confirm(request: Request, size: Size, play: Play, screenings: Sequence[tuple[Rules, Screening]]) -> list[Row]:
    bots = request.bots
    experiments = [
        Confirmation(request, rules, screening.finalists, player, bots.weight(player))
        for rules, screening in screenings
        for player in bots.levels(rules, search=False, without=("brawler",))
    ]
    return [{**row, "verdict": verdict_on(row, request.tolerance)} for row in play(experiments, size).rows()]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rule_sets, main = request.rule_sets(), request.bots.main.name
    ids = {find_card(request.rules.deck, name).id for name in request.options.get("cards", ())}
    if not (pairs := pairs_in(request.rules, ids)):
        return [Section("combos", _QUESTION, [Finding("The deck has no pair to try: add another card or copy.")])]
    each_size = screening_size(size, len(pairs)).part(1 / len(rule_sets))
    screenings = [(rules, screen(request, each_size, play, rules, pairs, _FINALISTS)) for rules in rule_sets]
    confirming = size.part(1 - SCREEN_SHARE).scaled(min(len(pairs) / _FINALISTS, 1))
    rows = _confirm(request, confirming, play, screenings)
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    findings = [
        finding
        for rules in rule_sets
        for finding in _pair_findings(rows_where(own, players=rules.players), rows, len(pairs), request.tolerance)
    ]
    chart = Chart(
        "rows",
        "What the likeliest pairs gain beyond their two cards apart",
        "extra wins in 100",
        "$name and $partner_name",
        "$verdict",
        "$players players" * (len(rule_sets) > 1),
        reference="no more than apart",
        tolerance=request.tolerance,
    )
    method = (
        "The first monster is given both cards, one or neither as the game starts. A fast bot"
        f" screened every pair, in at least {counted(screenings[0][1].fewest_games, 'games')} each. {main} then played"
        " the likeliest on fresh deals, so trying so many cannot flatter them. A pair that only clever play can use may"
        " be missed. Prices are left out: see in the cards study how often each card is bought."
    )
    return [
        Section("combos", _QUESTION, findings, own, chart, method),
        _extremes_section(request, [each for _, screening in screenings for each in screening.sightings]),
        *([Section("combos-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
