"""The page on which readings of the rules matter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.badges import CASUAL, casual_beside, jointly
from playtest.reports.findings.prose import capitalised, listed
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.figures import LENGTH_TOLERANCE, leading_figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, Shift, Shifts
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import UNWRITTEN, Ruling, studies_of
from playtest.reports.studies.headlines.words import (
    not_measured,
    pairing_note,
    printed_as,
    shift_finding,
    shift_row,
    shift_text,
)
from playtest.reports.studies.rulings.judge import MATTERS, NOT_CLEAR, ReadingVerdict
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules

_QUESTION = "Which other readings of the rules matter?"
_CHARTED = ("seat_0", "table_wins", "length")
_LISTED = "the game lists it as another reading"


@dataclass(frozen=True)
class _Words:
    sentence: str
    source: str
    as_played: str
    """The present rules would have this sentence in its place."""


def _sentence(rules: Rules, name: str) -> str:
    ruling, value = studies_of(rules.game).rulings.get(name), rules.values[name]
    setting = ("no", "yes")[value] if isinstance(value, bool) else spell(value)
    plain = f"{capitalised(rules.game.option_by_name[name].meaning)}: {setting}."
    return ruling.sentences.get(value, plain) if ruling else plain


def _words_for(changed: Rules, base: Rules) -> _Words:
    declared, changes = studies_of(base.game), changed.differences(base)
    sentence, as_played = (" ".join(_sentence(rules, name) for name in changes) for rules in (changed, base))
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
        topic = "the seat that moves most" if shift.figure.startswith("seat_") else shift.label
        rows.append({**row, "topic": topic, "charted": is_shown})
    return sorted(rows, key=lambda row: row["rank"])


def _spread(leading: Sequence[Shift]) -> Finding:
    factor, unit = printed_as(leading[0])
    figures = [factor * end for shift in leading for end in (shift.before, shift.after)]
    noise = factor * max(shift.estimate.margin for shift in leading)
    return Finding(
        f"With {leading[0].players} players, the {leading[0].label} ran from {min(figures):.1f} to"
        f" {max(figures):.1f} {unit} under these readings. Chance alone could make two of them differ by {noise:.1f}."
    )


def _answer(
    verdicts: Sequence[ReadingVerdict], shifts: Sequence[Shift], words: Mapping[str, _Words], bots: Bots
) -> str:
    matter = where(verdicts, verdict=MATTERS)
    text = f"{len(matter)} of {len(verdicts)} clearly {'changes' if len(matter) == 1 else 'change'} the game."
    if matter:
        text += f" The surest: \u201c{words[matter[0].surest.change].sentence}\u201d"
    elif where(verdicts, verdict=NOT_CLEAR):
        text = "No other reading of the rules is yet shown to change the game."
    if casual := casual_beside(shifts, bots.main.name):
        count = len({shift.change for shift in casual if shift.matters})
        text += f" That is with {bots.title(bots.main.name)} play;"
        text += f" with {CASUAL} play, {count} {'does' if count == 1 else 'do'}."
    return text


def _recommendations(surest: Sequence[Shift], words: Mapping[str, _Words]) -> list[Recommendation]:
    """Recommend a sentence for each open question that matters, given the surest shift of each reading that does."""
    open_ones = [shift for shift in surest if words[shift.change].source in (UNWRITTEN, _LISTED)]
    by_sentence, recommendations = {words[shift.change].as_played: shift for shift in reversed(open_ones)}, []
    for sentence, shift in reversed(by_sentence.items()):
        why = "The rules do not say so." if words[shift.change].source == UNWRITTEN else "Leave no doubt of it."
        recommendations.append(Recommendation(sentence, f"{why} The other reading moves {shift_text(shift)}."))
    return recommendations


def _advice(sources: Sequence[str], changes: Sequence[Recommendation]) -> str:
    advice = []
    if changes:
        advice.append(f"Add to the rules: \u201c{' '.join(each.sentence for each in changes)}\u201d")
    if any(source not in (UNWRITTEN, _LISTED) for source in sources):
        advice.append("Where a printed rule matters, make it hard to miss, and say which version a playtest used.")
    return " ".join(advice) or "Nothing here is shown to need a sentence in the rules."


def _method(request: Request, counts: Sequence[int], leading: Sequence[Shift]) -> str:
    return (
        f"Each reading meets the same deals as the present rules, with {listed(counts)} players; the chart"
        " shows the count at which it moves most. It matters if a win rate surely moves by more than"
        f" {100 * request.tolerance:g} in 100, or the length by more than {LENGTH_TOLERANCE:.0%}."
        + "".join(f" Only compare measures {topic.name}." for topic in studies_of(request.game).topics)
        + f" No bot was tuned or trained again. {pairing_note([shift.variance_saved for shift in leading])}"
    )


def page(request: Request, changes: Sequence[Change], shifts: Shifts, verdicts: Sequence[ReadingVerdict]) -> Section:
    if not changes:
        return Section("rulings", _QUESTION, [Finding("No other reading can be played with these rules and bots.")])
    bots, counts = request.bots, [each.base.players for each in changes]
    words = {name: _words_for(rules, each.base) for each in changes for name, rules in each.variants.items()}
    matter = {words[each.surest.change].sentence: each for each in where(verdicts, verdict=MATTERS)}
    surest = [each.surest for each in matter.values()]
    lines = []
    for each in verdicts:
        reading, moves = words[each.surest.change], shift_text(each.surest) if each.surest.moved else ""
        lines.append([reading.sentence, reading.source, each.verdict, moves])
    leading = where(shifts.rows, strategy=bots.main.name, figure=leading_figure(request.game))
    recommendations, claims = _recommendations(surest, words), {name: each.claim for name, each in matter.items()}
    details = [shift_finding(each.surest, each.claim, bots.title, f"{name} Then ") for name, each in matter.items()]
    title = f"What each reading does to the {leading[0].label} and the length"
    return Section(
        "rulings",
        _QUESTION,
        [jointly(_answer(verdicts, shifts.rows, words, bots), claims, "", bots.title), *not_measured(shifts.lacking)],
        _table(shifts.rows, [each.surest.change for each in verdicts], bots.main.name, words),
        Chart("rows", title, "", "$reading", panel="$label", reference="no change", only={"charted": [True]}),
        method=_method(request, counts, leading),
        advice=_advice([words[shift.change].source for shift in surest], recommendations),
        headline=True,
        listing=[["reading", "why it arises", "verdict", "what it most surely moves"], *lines],
        details=[*details, _spread(where(leading, players=counts[0]))],
        recommendations=recommendations,
    )
