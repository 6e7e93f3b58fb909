"""The page on what each card of a designer's game is worth, deck by deck."""

from collections.abc import Mapping, Sequence

from playtest.reports.decks.card_record import (
    FLAGS,
    HARDLY_EVER,
    NEEDED,
    SELDOM_TAKEN,
    STAPLE,
    STRONG,
    TOO_CHEAP,
    TOO_DEAR,
    UNCLEAR,
    USELESS,
    WEAK,
    WORTHLESS,
)
from playtest.reports.decks.card_table import card_table, power_columns
from playtest.reports.decks.cards.judge import CardVerdict
from playtest.reports.decks.cards.measure import CardValues
from playtest.reports.decks.cards.new_prices import new_prices_section
from playtest.reports.decks.cards.terms import verdict_terms
from playtest.reports.decks.offers import CardValue
from playtest.reports.decks.roles import trial_of
from playtest.reports.findings.badges import casual_beside, jointly
from playtest.reports.findings.prose import capitalised, cell, counted, listed, with_players
from playtest.reports.findings.scales import Scale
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
from playtest.reports.measure.cards import FORBID, SWAP
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.rows import first_where, grouped, where
from playtest.simulator.batch.estimates import Estimate

_QUESTION = "What is each card worth?"
_ON_THE_SCORECARD = 4
_NEARLY_ALL = 0.95
_STANDING_OUT = (*FLAGS, USELESS, STRONG, WEAK)
_IN_A_HEADING = {**{each: each for each in _STANDING_OUT}, STRONG: "strong", WEAK: "weak", USELESS: "of no use"}
_OTHERWISE = {TOO_DEAR: "taken more often", WORTHLESS: "taken more often", USELESS: "of some use"}
_LISTS = {
    NEEDED: "Needed to win",
    STAPLE: "Staples, which players often take several of",
    SELDOM_TAKEN: "Hardly ever taken, but not shown to be bad",
    UNCLEAR: "Not clear yet",
}


def _worth(value: CardValue, scale: Scale) -> Estimate:
    """Return the worth, which was measured in payoffs, as wins or as a share of the most that can be paid."""
    return value.estimate * scale.objective.payoff_span


def _ties(first: CardValue, others: Sequence[CardVerdict]) -> str:
    ends = first.estimate
    tied = [
        each.value for each in others if each.value.estimate.high >= ends.low and each.value.estimate.low <= ends.high
    ]
    return f" It cannot be told from {listed([each.card.name for each in tied], 3)}." if tied else ""


def _loss(value: CardValue, scale: Scale) -> str:
    where_true = "" if value.shown_in >= _NEARLY_ALL else ", in the games in which it turns up"
    return scale.amount(_worth(value, scale)) + where_true


def _named_answer(own: Sequence[CardVerdict], scale: Scale) -> str:
    """Give the worth of each card that was asked about. They are not ranked, since the rest of the deck is left out."""
    texts = [
        f"a player who may not take {value.card.name} loses {_loss(value, scale)}"
        if value.trial == FORBID
        else f"{value.card.name} is at {scale.change(_worth(value, scale))} against an average card"
        for value in (each.value for each in own)
    ]
    return "; ".join(texts) + "."


def _deck_answer(own: Sequence[CardVerdict], scale: Scale) -> str:
    """Say what stands out in one deck, whose best card comes first."""
    best, worst = own[0].value, own[-1].value
    if best.trial == FORBID:
        aside = ", apart from the staples that everyone takes" if worst.verdict == STAPLE != best.verdict else ""
        if best.estimate.low <= 0:
            return f"no card is shown to be one that a player needs{aside}."
        ties = _ties(best, [each for each in own[1:] if each.verdict != STAPLE])
        rank = "is among the cards that matter most" if ties else "matters most"
        text = f"{best.card.name} {rank}{aside}: a player who may not take it loses"
        return f"{text} {_loss(best, scale)}.{ties}"
    texts = []
    if where(own, verdict=STRONG):
        ties = _ties(best, own[1:])
        rank = "among the strongest cards" if ties else "the strongest card"
        texts.append(
            f"{best.card.name} is {rank}, at {scale.change(_worth(best, scale))} against an average one.{ties}"
        )
    if where(own, verdict=WEAK):
        rank = "among the weakest cards" if _ties(worst, own[:-1]) else "the weakest card"
        texts.append(f"{worst.card.name} is {rank}, at {scale.change(_worth(worst, scale))}.")
    return " ".join(texts) or "no card is shown to be much stronger or weaker than the others."


def _dissent(flagged: Sequence[CardVerdict], bots: Bots) -> str:
    """Say how each skill level that rules out a card's verdict finds that card."""
    names: dict[tuple[str, str], list[str]] = {}
    for each in flagged:
        for level in each.claim.against:
            how = _OTHERWISE.get(each.verdict, f"not {each.verdict}")
            names.setdefault((bots.title(level), how), []).append(each.value.card.name)
    return " ".join(
        f"In {level} play, though, {listed(own, 5)} {'are' if own[1:] else 'is'} {how}."
        for (level, how), own in names.items()
    )


def _findings(own: Sequence[CardVerdict], request: Request) -> list[Finding]:
    """Say what was found at one player count."""
    scale, decks = Scale(request.game.objective), grouped(own, lambda each: each.value.deck)
    answer = _named_answer if request.options.get("cards") else _deck_answer
    texts = [answer(cards, scale) for cards in decks.values()]
    if len(decks) > 1:
        texts = [f"among the cards of {name}, {text}" for name, text in zip(decks, texts, strict=True)]
    opening = f"In {request.bots.play} {with_players([own[0].value.players])},"
    text = " ".join([opening, texts[0], *map(capitalised, texts[1:])])
    kinds = {each: [one.value.card.name for one in where(own, verdict=each)] for each in _STANDING_OUT}
    text += "".join(
        f" {listed(names, 5)} {'are' if names[1:] else 'is'} {kind}." for kind, names in kinds.items() if names
    )
    flagged = [each for each in own if each.verdict in _STANDING_OUT]
    claims = {each.value.card.name: each.claim for each in flagged}
    findings = [jointly(text, claims, request.bots.titles, dissent=_dissent(flagged, request.bots))]
    for deck, limit in _raised_limits(request, [each.value for each in own]).items():
        cards = f"the cards of {deck}" if len(decks) > 1 else "these cards"
        text = f"Most of {cards} are worth a lot, so taking them is simply how the game is played."
        text += f" In {request.bots.play}, one stands out only if it is surely worth over {limit:.0f} {scale.noun}."
        findings.append(Finding(text))
    for verdict, label in _LISTS.items():
        if names := [each.value.card.name for each in where(own, verdict=verdict)]:
            findings.append(Finding(f"{label}: {listed(names)}."))
    return findings


def _score(own: Sequence[CardVerdict], found: CardValues, request: Request) -> Score:
    scale, bots, players = Scale(request.game.objective), request.bots, own[0].value.players
    counts = {name: len(where(own, verdict=each)) for each, name in _IN_A_HEADING.items()}
    if any(counts.values()):
        verdict = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
        tone = BAD if where(own, verdict=TOO_CHEAP) else PLAIN
    else:
        verdict, tone = ("Not clear yet", PLAIN) if where(own, verdict=UNCLEAR) else ("None stands out", GOOD)
    bars = []
    for value in (
        each.value for each in own[:_ON_THE_SCORECARD] if each.value.estimate.low > 0 and each.verdict != STAPLE
    ):
        beside = first_where(casual_beside(found.rows, bots.main.name), players=players, card=value.card)
        casual = scale.factor * _worth(beside, scale).value if beside else None
        bars.append(Bar(value.card.name, scale.factor * _worth(value, scale).value, casual))
    caption = f"The cards that are worth most, in {scale.noun}"
    return Score("Cards", verdict, tone, caption, bars, level=bots.title(bots.main.name))


def _advice(own: Sequence[CardVerdict]) -> str:
    if where(own, verdict=TOO_CHEAP) and where(own, verdict=TOO_DEAR):
        return "Raise the prices of the cards that are too cheap first, since the others may then be worth taking."
    if any(each.verdict in _STANDING_OUT and each.value.price is not None for each in own):
        return "Change the price or the effect of the cards that stand out, unless they are meant to, and test again."
    steps = [f"weaken {each.value.card.name}" for each in where(own, verdict=STRONG)[:1]]
    steps += [f"strengthen {each.value.card.name}" for each in where(own, verdict=WEAK)[-1:]]
    if steps:
        return f"If cards are meant to be about equal, first {listed(steps)}, and then test again."
    if any(each.verdict in _STANDING_OUT for each in own):
        return "Change the cards that stand out, unless they are meant to, and then test again."
    return "Play more games before you change a card." if where(own, verdict=UNCLEAR) else "Leave the cards alone."


def _table(found: CardValues, verdicts: Sequence[CardVerdict], scale: Scale) -> list[Row]:
    judged = {(each.value.strategy, each.value.players, each.value.card): each.verdict for each in verdicts}
    values, rows = sorted(found.rows, key=lambda each: (each.players, each.deck, each.place_in_a_list)), []
    for value, row in zip(values, card_table(values), strict=True):
        verdict = judged.get((value.strategy, value.players, value.card))
        power = found.powers.get(value.card) if verdict and value.players == found.counts[0] else None
        row = {name: figure for name, figure in row.items() if not name.startswith(("early", "late", "wanted"))}
        row |= scale.columns(_worth(value, scale)) | power_columns(
            power and power * (scale.objective.payoff_span * scale.span)
        )
        row["copies_taken"] = value.record.copies_each if value.record.picks else None
        label = value.card.name if value.price is None else f"{value.card.name} ({value.price})"
        rows.append({**row, "verdict": verdict or value.verdict, "down": label})
    return rows


def _listing(own: Sequence[Row], casual: Sequence[Row], scale: Scale) -> list[list[str]]:
    beside = {(row["players"], row["card"]): row for row in casual}
    columns = {
        "card": [row["name"] for row in own],
        "players": [str(row["players"]) for row in own] if own[0]["players"] != own[-1]["players"] else [],
        "deck": [row["deck"] for row in own] if len({row["deck"] for row in own}) > 1 else [],
        "price": ["" if row["cost"] is None else str(row["cost"]) for row in own],
        "verdict": [row["verdict"] for row in own],
        f"worth, in {scale.noun}": [cell(row, signed=True) for row in own],
        "worth to a casual player": [cell(beside.get((row["players"], row["card"])), signed=True) for row in own],
        "power, if it were free": [
            cell({**estimate_in(row, "power").row(), "unit": row["unit"]}, signed=True)
            if row["power"] is not None
            else ""
            for row in own
        ],
        "games in 100 in which anyone takes it": [
            f"{100 * row['buy_rate']:.0f}" if "buy_rate" in row else "" for row in own
        ],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return [list(filled), *map(list, zip(*filled.values(), strict=True))]


def _raised_limits(request: Request, values: Sequence[CardValue]) -> dict[str, float]:
    """Return the limit, in the page's units, for each deck in which most cards are worth a lot."""
    scale, usual = Scale(request.game.objective), request.tolerance * trial_of(request.game).slack
    raised = [each for each in values if each.limit_for_a_copy > usual]
    return {each.deck: scale.factor * scale.objective.payoff_span * each.limit_for_a_copy for each in raised}


def _terms(request: Request, own: Sequence[Row], values: Sequence[CardValue]) -> dict[str, str]:
    scale, trial, worths = Scale(request.game.objective), trial_of(request.game), []
    if rows_where(own, trial=FORBID):
        worths.append("For a card that is chosen, what a player loses who may never take it, in a game that shows it.")
    swapped = {row["card"] for row in rows_where(own, trial=SWAP)}
    if swapped - request.deck_roles.drafted:
        worths.append("For a card that is dealt, what it gains over an average card of its deck.")
    if swapped & request.deck_roles.drafted:
        worths.append("For a card that is drafted, what it gains as a first pick over an average card of that hand.")
    terms = {"Worth": " ".join(worths)}
    if any(row["power"] is not None for row in own):
        terms["Power"] = f"What a player gains who {trial.hands.how}."
    limit = scale.factor * request.tolerance * scale.objective.payoff_span * trial.slack
    used = {row["verdict"] for row in own}
    return terms | verdict_terms(
        used, limit, scale.noun, per_copy=True, is_relative=bool(_raised_limits(request, values))
    )


def _method(request: Request, found: CardValues) -> str:
    scale, trial, texts = Scale(request.game.objective), trial_of(request.game), []
    limit = scale.factor * request.tolerance * scale.objective.payoff_span
    if where(found.rows, trial=FORBID):
        texts.append(
            "A card that is chosen is worth what a player loses by being forbidden to take it, in the games that show"
            f" it. It is too cheap if that is surely over {limit * trial.slack:g} {scale.noun} for each copy that the"
            " player would have taken, and is called needed to win if it then has no price. A staple is a card of"
            " which players take several, unless it has more power than most dearer ones. The game runs on it, so"
            " its price is not judged. The bot has not planned for going without, so a person might lose less."
            " Before a card is called too cheap, the player also tries taking a few others in its place."
            " A card is too dear if it is taken in under"
            f" {100 * HARDLY_EVER:g} games in 100, and a player who is made to take it loses by that."
        )
    swapped = {each.card.id for each in where(found.rows, trial=SWAP)}
    if swapped and request.game.objective.is_cooperative:
        texts.append(
            "Before each game, one card of each deck that is dealt is turned into a copy of any card of that deck. A"
            " card is worth what the table gains when the copy is of that card, so a deck averages 0. A card stands out"
            f" if that is surely over {limit:g} {scale.noun}, either way."
        )
    elif swapped - request.deck_roles.drafted:
        texts.append(
            "A card that is dealt is worth its difference from the others that might have come in its place. The"
            " shuffle makes that swap before anyone has acted on it, so a deck averages 0. A card stands out if the"
            f" difference is surely over {limit:g} {scale.noun}."
        )
    if swapped & request.deck_roles.drafted:
        texts.append(
            "To value the cards that are drafted, each player's first pick from a fresh hand is made at random. A card"
            " is worth what it then gains over an average card of that hand, which includes keeping it from the others."
            f" It stands out if that is surely over {limit:g} {scale.noun}, either way."
        )
    if found.powers:
        texts.append(f"A card's power is what the first player gains who {trial.hands.how}.")
    return " ".join([*texts, f"The ranges allow for testing {counted(len(found.cards) + found.unlisted, 'cards')}."])


def _caveats(request: Request, found: CardValues, own: Sequence[Row]) -> list[Finding]:
    texts, measured = [], {row["card"] for row in own}
    shared = list(dict.fromkeys(row["deck"] for row in own if row["card"] in request.deck_roles.turned_up))
    if shared and not request.game.objective.is_cooperative:
        texts.append(
            f"The cards of {listed(shared)} are turned up for the whole table. So their figures say only whether it"
            " helps to have one come up on your own turn, and not what it is worth to own one."
        )
    if unmet := [card.name for card in found.cards if card.id not in measured]:
        texts.append(
            f"Not measured, since they were neither on show to be chosen nor dealt by chance: {listed(unmet)}."
        )
    return list(map(Finding, texts))


def pages(request: Request, found: CardValues, verdicts: Mapping[int, list[CardVerdict]]) -> list[Section]:
    scale, main = Scale(request.game.objective), request.bots.main.name
    rows = _table(found, [each for own in verdicts.values() for each in own], scale)
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    findings = [finding for each in verdicts.values() for finding in _findings(each, request)]
    findings += _caveats(request, found, own)
    if not own:
        return [Section("cards", _QUESTION, findings or [Finding("No card was measured, since none was in the deck.")])]
    players, first = next(iter(verdicts.items()))
    chart = Chart(
        "rows",
        f"What each card is worth, with {counted(players, 'players')}",
        f"worth, in {scale.noun}",
        "$down",
        "$verdict",
        reference="no difference",
        only={"players": [players]},
    )
    page = Section(
        "cards",
        _QUESTION,
        findings,
        own,
        chart,
        _method(request, found),
        _advice(first),
        headline=True,
        listing=_listing(
            own, [row for each in request.bots.beside for row in rows_where(others, strategy=each.name)], scale
        ),
        terms=_terms(request, own, where(found.rows, strategy=main)),
        score=_score(first, found, request),
    )
    return [page, *new_prices_section(request, found.new_prices, players), *at_other_levels("cards", others)]
