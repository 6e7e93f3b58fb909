"""The page on which readings of the rules matter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.badges import jointly
from playtest.reports.findings.prose import capitalised, counted, listed, quoted, with_players
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.figures import LENGTH_TOLERANCE, leading_figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import SMALL_LIMIT, Change, Shift, Shifts
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import UNWRITTEN, Ruling, rule_sentence, studies_of
from playtest.reports.studies.headlines.words import effect_text, not_measured, pairing_note, shift_row
from playtest.reports.studies.rulings.judge import MATTERS, NOT_CLEAR, SLIGHT, SMALL, ReadingVerdict
from playtest.simulator.model.rules import Rules

_QUESTION = "What if players read a rule differently?"
_CHARTED = ("seat_0", "table_wins", "length")
_LISTED = "the game lists it"


@dataclass(frozen=True)
class _Words:
    sentence: str
    source: str
    as_played: str
    """The present rules would have this sentence in its place."""


def _words_for(changed: Rules, base: Rules) -> _Words:
    declared, changes = studies_of(base.game), changed.differences(base)
    sentence, as_played = (" ".join(rule_sentence(rules, name) for name in changes) for rules in (changed, base))
    sentence = next((words for words, each in declared.ruling_sets.items() if each == changes), sentence)
    source = declared.rulings.get(next(iter(changes)), Ruling({}, _LISTED)).source
    is_default = all(value == base.game.option_by_name[name].default for name, value in changes.items())
    return _Words(
        sentence, "the printed rule" if is_default and source not in (UNWRITTEN, _LISTED) else source, as_played
    )


def _table(shifts: Sequence[Shift], order: Sequence[str], main: str, words: Mapping[str, _Words]) -> list[Row]:
    """For each figure, the chart shows the player count at which it moves most, which is the first to come."""
    rows, charted = [], set()
    for shift in shifts:
        is_shown = shift.strategy == main and shift.figure in _CHARTED and (shift.change, shift.figure) not in charted
        if is_shown:
            charted.add((shift.change, shift.figure))
        row = {"rank": order.index(shift.change) + 1, **shift_row(shift)}
        row |= {"reading": words[shift.change].sentence, "source": words[shift.change].source}
        rows.append({**row, "charted": is_shown})
    return sorted(rows, key=lambda row: row["rank"])


def _answer(
    verdicts: Sequence[ReadingVerdict], words: Mapping[str, _Words], counts: Sequence[int], bots: Bots
) -> Finding:
    matter, unclear = where(verdicts, verdict=MATTERS), where(verdicts, verdict=NOT_CLEAR)
    opening = f"In {bots.play} {with_players(counts)},"
    if not matter:
        outcome = "is yet shown to change the game" if unclear else "changes the game much"
        return Finding(f"{opening} no other reading of the rules {outcome}.")
    text = f"{opening} {len(matter)} of the {counted(len(verdicts), 'other ways')} to read or misread the rules"
    text += f" that we tried {'change' if matter[1:] else 'changes'} the game."
    example = next((each for each in matter if not each.claim.against), matter[0]).surest
    subject = "One of them" if matter[1:] else "That"
    text += f" {subject} is {quoted(words[example.change].sentence)} It {effect_text(example)}."
    claims = {quoted(words[each.surest.change].sentence.rstrip(".")): each.claim for each in matter}
    return jointly(text, claims, bots.titles)


def _exception(verdict: ReadingVerdict, bots: Bots) -> str:
    levels = [title for name, title in bots.titles.items() if name in verdict.claim.against]
    return (
        f" It does not do that in {listed(levels, joint='or')} play." if verdict.verdict == MATTERS and levels else ""
    )


def _recommendations(matter: Sequence[ReadingVerdict], words: Mapping[str, _Words], bots: Bots) -> list[Recommendation]:
    """Recommend a sentence for each open question that matters."""
    recommendations: dict[str, Recommendation] = {}
    for each in matter:
        reading = words[each.surest.change]
        if reading.source in (UNWRITTEN, _LISTED) and reading.as_played not in recommendations:
            today = "The rules do not say." if reading.source == UNWRITTEN else ""
            effect = f"Otherwise players may think: {quoted(reading.sentence)} In {bots.play}, that"
            effect += f" {effect_text(each.surest)}.{_exception(each, bots)}"
            sentence = f"Write in the rules: {quoted(reading.as_played)}"
            recommendations[reading.as_played] = Recommendation(sentence, effect, today)
    return list(recommendations.values())


def _terms(request: Request, verdicts: Sequence[ReadingVerdict]) -> dict[str, str]:
    scale = Scale(request.game.objective)

    def limits(times: int) -> str:
        wins = times * scale.factor * request.tolerance
        return f"{wins:g} {scale.noun}, or an amount, such as the length, by {times * LENGTH_TOLERANCE:.0%}"

    rate = "a seat's result or another rate"
    meanings = {
        MATTERS: f"It surely moves {rate} by more than {limits(1)}.",
        SMALL: f"It surely does not move {rate} by more than {limits(SMALL_LIMIT)}.",
        SLIGHT: f"It surely does not move {rate} by more than {limits(1)}.",
        NOT_CLEAR: "Too few games were played to tell.",
    }
    return {capitalised(name): meaning for name, meaning in meanings.items() if where(verdicts, verdict=name)}


def _advice(sources: Sequence[str], changes: Sequence[Recommendation]) -> str:
    advice = []
    if changes:
        advice.append("Write down the rules that are open and that matter. The table has a sentence for each.")
    if any(source not in (UNWRITTEN, _LISTED) for source in sources):
        advice.append("Make the printed rules that matter hard to miss, such as in bold or on a player aid.")
    return " ".join(advice) or "Nothing here is shown to need a sentence in the rules."


def _method(request: Request, counts: Sequence[int], leading: Sequence[Shift]) -> str:
    return (
        f"Each reading meets the same deals as the present rules, with {listed(counts)} players; the chart"
        " shows the count at which it moves most."
        + "".join(f" Only compare measures {topic.name}." for topic in studies_of(request.game).topics)
        + f" {pairing_note([shift.variance_saved for shift in leading])}"
    )


def page(request: Request, changes: Sequence[Change], shifts: Shifts, verdicts: Sequence[ReadingVerdict]) -> Section:
    if not changes:
        return Section("rulings", _QUESTION, [Finding("No other reading can be played with these rules and bots.")])
    bots, counts = request.bots, [each.base.players for each in changes]
    words = {name: _words_for(rules, each.base) for each in changes for name, rules in each.variants.items()}
    surest = [each.surest for each in where(verdicts, verdict=MATTERS)]
    lines = []
    for each in verdicts:
        reading, effect = words[each.surest.change], f"It {effect_text(each.surest)}." if each.surest.moved else ""
        effect += _exception(each, bots)
        lines.append([reading.sentence, each.verdict, effect, reading.as_played, reading.source])
    leading = where(shifts.rows, strategy=bots.main.name, figure=leading_figure(request.game))
    recommendations = _recommendations(where(verdicts, verdict=MATTERS), words, bots)
    title = f"What each reading does to the {leading[0].label} and the length"
    return Section(
        "rulings",
        _QUESTION,
        [_answer(verdicts, words, counts, bots), *not_measured(shifts.lacking)],
        _table(shifts.rows, [each.surest.change for each in verdicts], bots.main.name, words),
        Chart("rows", title, "", "$reading", panel="$label", reference="no change", only={"charted": [True]}),
        method=_method(request, counts, leading),
        advice=_advice([words[shift.change].source for shift in surest], recommendations),
        headline=True,
        listing=[
            ["if players think", "verdict", "what that does", "the rule as we played it", "why they might"],
            *lines,
        ],
        terms=_terms(request, verdicts),
        recommendations=recommendations,
    )
