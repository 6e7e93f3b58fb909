"""The pages on pairs of cards, and on the wildest turns."""

from collections.abc import Sequence

from playtest.reports.decks.combos.feats import ENDLESS, Sighting
from playtest.reports.decks.combos.judge import COMBO, MAY_BE, PairVerdict, verdict_on_pair
from playtest.reports.decks.combos.measure import Combos, PairValue
from playtest.reports.decks.roles import trial_of
from playtest.reports.findings.badges import Wording, stated
from playtest.reports.findings.prose import counted, listed, number
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Row, Section, at_other_levels, rows_where
from playtest.reports.measure.cards import Hand
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import grouped, where
from playtest.simulator.engine.job import Job
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.options import spell

_QUESTION = "Which cards are worth more together than apart?"
_WORDING = Wording("are worth clearly more together than apart", "", "gain little from each other", "may be a combo")
_RUNNERS_UP = 2
_NO_PAIR = "The deck has no pair to try: add another card or copy."
_NO_HOLDER = "No pair was tried, since the cards are turned up for the whole table, and cannot be given to one player."


def _replay_command(request: Request, job: Job, hand: Hand, game: int, turns: int = 0) -> str:
    if not (option := trial_of(request.game).hands.option):
        return ""
    setting = f"{option}={spell(hand)}"
    words = ["-p", job.rules.players, "-s", job.players[0].name, "--set", setting, "--seed", job.seed, "--game", game]
    return request.command("replay", *words, *(["--turns", turns] if turns else []))


def pair_name(value: PairValue) -> str:
    return " and ".join(value.names)


def _row(value: PairValue, request: Request) -> Row:
    scale = Scale(request.game.objective)
    row = {"players": value.players, "strategy": value.strategy, "card": value.hand[0], "partner": value.hand[1]}
    row |= {"name": value.names[0], "partner_name": value.names[1], **scale.columns(value.estimate)}
    for name, gain in value.gains.items():
        row |= (gain * scale.span).row(name)
    row["replay"] = _replay_command(request, value.job, value.hand, value.quick_win)
    return {**row, "reference": 0.0, "verdict": verdict_on_pair(value, request.tolerance)}


def _pair_finding(judged: PairVerdict, request: Request) -> Finding:
    value, scale = judged.value, Scale(request.game.objective)
    together, alone, partner = (number(scale.factor * gain.value, signed=True) for gain in value.gains.values())
    evidence = f": getting them for nothing gains {alone} and {partner} {scale.noun} apart, and {together} together."
    evidence += f" The difference is {scale.change(value.estimate)}."
    return stated(judged.claim, pair_name(value), _WORDING, evidence, titles=request.bots.titles, factor=scale.factor)


def _pair_findings(own: Sequence[PairVerdict], tried: int, request: Request) -> list[Finding]:
    """Say what was found at one player count."""
    found, scale = where(own, verdict=COMBO), Scale(request.game.objective)
    text = f"With {own[0].value.players} players, {len(found) or 'none'} of the {counted(tried, 'pairs')} tried"
    text += f" {'are' if len(found) > 1 else 'is'} shown to be worth over {scale.factor * request.tolerance:g} more"
    text += f" {scale.noun} together."
    if tried > len(found) == len(own):
        text += " That is all that were played in full, so there may be more."
    findings = [Finding(text), *(_pair_finding(each, request) for each in found)]
    if unclear := where(own, verdict=MAY_BE):
        findings.append(Finding(f"Not clear yet: {listed([pair_name(each.value) for each in unclear], 5)}."))
    for value in (each.value for each in found):
        if command := _replay_command(request, value.job, value.hand, value.quick_win):
            findings.append(Finding(f"{pair_name(value)}, in a quick win: {command}"))
    return findings


def _extreme_row(request: Request, sighting: Sighting) -> Row:
    rules, unit = sighting.job.rules, sighting.feat.unit
    hand = [find_card(rules.deck, name) for name in sighting.hand]
    amount = 100 * sighting.amount if sighting.feat == ENDLESS else sighting.amount
    return {
        "players": rules.players,
        "strategy": sighting.job.players[0].name,
        "feat": sighting.feat.name,
        **dict.fromkeys(("estimate", "low", "high"), float(amount)),
        "games": sighting.games,
        "unit": unit,
        "cards": " and ".join(card.name for card in hand) or "no cards",
        "turn": sighting.turn,
        "replay": _replay_command(request, sighting.job, sighting.hand, sighting.game, sighting.turn),
    }


def _extremes_section(request: Request, seen: Sequence[Sighting]) -> Section:
    rows, findings = [], []
    for feat in (*trial_of(request.game).hands.feats, ENDLESS):
        ordered = sorted(
            (each for each in seen if each.feat == feat and each.amount >= feat.least), key=lambda s: -s.amount
        )
        by_hand: dict[object, Sighting] = {}
        for each in ordered:
            by_hand.setdefault(each.hand, each)
        if own := [_extreme_row(request, each) for each in list(by_hand.values())[: 1 + _RUNNERS_UP]]:
            amount = counted(
                float(f"{own[0]['estimate']:.3g}") if feat == ENDLESS else own[0]["estimate"], feat.unit, None
            )
            text = f"{feat.label}: {amount}, when the first player was given {own[0]['cards']}."
            if own[0]["replay"]:
                text += f" See turn {own[0]['turn']}: {own[0]['replay']}"
            findings.append(Finding(text))
        rows += own
    if not rows_where(rows, feat="endless"):
        findings.append(Finding("No loop was found: every game ended."))
    method = "These are single turns from all the games of the screening, so they show what can happen, not how often."
    return Section("extremes", "How wild can a turn get?", findings, rows, method=method)


def pages(request: Request, found: Combos, verdicts: Sequence[PairVerdict]) -> list[Section]:
    if not found.tried:
        return [Section("combos", _QUESTION, [Finding(_NO_PAIR if not request.deck_roles.turned_up else _NO_HOLDER)])]
    scale = Scale(request.game.objective)
    rows, main = [_row(each, request) for each in found.rows], request.bots.main.name
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    by_count = grouped(verdicts, lambda each: each.value.players)
    findings = [finding for each in by_count.values() for finding in _pair_findings(each, found.tried, request)]
    chart = Chart(
        "rows",
        "What the likeliest pairs gain beyond their two cards apart",
        f"extra {scale.noun}",
        "$name and $partner_name",
        "$verdict",
        "$players players" if len(by_count) > 1 else "",
        reference="no more than apart",
        tolerance=scale.band(request.tolerance),
    )
    method = (
        f"The first player is given both cards, one or neither. To be given a card means that the player"
        f" {trial_of(request.game).hands.how}. {found.screenings[0].strategy} screened every pair, in at least"
        f" {counted(found.screenings[0].fewest_games, 'games')} each. {main} then played the likeliest on fresh deals,"
        " so trying so many cannot flatter them. A pair that needs a plan which the bots lack may be missed."
        " Prices are left out: see in the cards study how often each card is bought."
    )
    return [
        Section("combos", _QUESTION, findings, own, chart, method),
        _extremes_section(request, [each for screening in found.screenings for each in screening.sightings]),
        *at_other_levels("combos", others),
    ]
