"""Which readings of the rules matter? Each other reading of the rules, against the present one."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.claims import CASUAL, casual_beside, jointly
from playtest.reports.findings.prose import capitalised, changes_text, listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Recommendation, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.figures import LENGTH_TOLERANCE, games_topic, leading_figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, is_slight, measure_shifts, pairing_note, shift_claim, shift_text
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.studies.catalogue import UNWRITTEN, Ruling, studies_of, usual_players
from playtest.simulator.engine.player import SEARCH_SPEED
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

_QUESTION = "Which other readings of the rules matter?"
_MATTERS, _SLIGHT, _UNCLEAR = "matters", "too small to matter", "not clear yet"
_CHARTED = ("seat_0", "table_wins", "length")
_LISTED = "the game lists it as another reading"


@dataclass(frozen=True)
class _Reading:
    sentence: str
    source: str
    as_played: str
    """The sentence that the present rules would have in its place."""


def check(rules: Rules) -> None:
    if not any(option.readings for option in rules.game.options):
        raise InputError(f"{rules.game.title} declares no rulings: use sweep to vary its options.")


def _other_readings(request: Request, rules: Rules) -> Change:
    rulings = [option for option in request.game.options if option.readings]
    changes = [{option.name: value} for option in rulings for value in (option.default, *option.readings)]
    variants = {}
    for change in (*changes, *studies_of(request.game).ruling_sets.values()):
        with contextlib.suppress(InputError):  # it does not fit the designer's other options
            changed = rules.nudged(change)
            if changed.values != rules.values and all(can_play(player, changed) for player in request.bots.chosen):
                variants[changes_text(changed, rules)] = changed
    return Change(rules, variants)


def _sentence(rules: Rules, name: str) -> str:
    ruling, value = studies_of(rules.game).rulings.get(name), rules.values[name]
    setting = ("no", "yes")[value] if isinstance(value, bool) else spell(value)
    plain = f"{capitalised(rules.game.option_by_name[name].meaning)}: {setting}."
    return ruling.sentences.get(value, plain) if ruling else plain


def _reading(changed: Rules, base: Rules) -> _Reading:
    declared, changes = studies_of(base.game), changed.differences(base)
    sentence, as_played = (" ".join(_sentence(rules, name) for name in changes) for rules in (changed, base))
    sentence = next((words for words, each in declared.ruling_sets.items() if each == changes), sentence)
    source = declared.rulings.get(next(iter(changes)), Ruling({}, _LISTED)).source
    is_default = all(value == base.game.option_by_name[name].default for name, value in changes.items())
    return _Reading(
        sentence, "the printed rule" if is_default and source not in (UNWRITTEN, _LISTED) else source, as_played
    )


def _ranked(shifts: Sequence[Row], main: str, readings: Mapping[str, _Reading]) -> list[Row]:
    """By each change's surest shift. For each figure, the chart shows the player count at which it moves most."""
    order = list(dict.fromkeys(row["change"] for row in rows_where(shifts, strategy=main)))
    rows, charted = [], set()
    for row in shifts:
        shown = row["strategy"] == main and row["figure"] in _CHARTED and (row["change"], row["figure"]) not in charted
        charted |= {(row["change"], row["figure"])} if shown else set()
        topic = "the seat that moves most" if row["figure"].startswith("seat_") else row["label"]
        words = {"reading": readings[row["change"]].sentence, "source": readings[row["change"]].source}
        rows.append({"rank": order.index(row["change"]) + 1, **row, **words, "topic": topic, "charted": shown})
    return sorted(rows, key=lambda row: row["rank"])


def _spread(leading: Sequence[Row]) -> Finding:
    scale, unit = (100, "in 100") if leading[0]["unit"] == RATE else (1, leading[0]["unit"])
    figures = [scale * row[end] for row in leading for end in ("before", "after")]
    noise = scale * max(estimate_in(row).margin for row in leading)
    return Finding(
        f"With {leading[0]['players']} players, the {leading[0]['label']} ran from {min(figures):.1f} to"
        f" {max(figures):.1f} {unit} under these readings. Chance alone could make two of them differ by {noise:.1f}."
    )


def _verdict(own: Sequence[Row]) -> str:
    return _MATTERS if own[0]["sure_size"] > 1 else _SLIGHT if all(map(is_slight, own)) else _UNCLEAR


def _answer(rows: Sequence[Row], verdicts: Mapping[str, str], bots: Bots) -> str:
    matter = [change for change, verdict in verdicts.items() if verdict == _MATTERS]
    text = f"{len(matter)} of {len(verdicts)} clearly change{'s' * (len(matter) == 1)} the game."
    if not matter and _UNCLEAR in verdicts.values():
        text = "No other reading of the rules is yet shown to change the game."
    text += f" The surest: \u201c{rows_where(rows, change=matter[0])[0]['reading']}\u201d" if matter else ""
    if casual := casual_beside(rows, bots.main.name):
        count = len({row["change"] for row in casual if row["sure_size"] > 1})
        text += f" That is with {bots.title(bots.main.name)} play; with {CASUAL} play, {count} do{'es' * (count == 1)}."
    return text


def _recommendations(surest: Sequence[Row], readings: Mapping[str, _Reading]) -> list[Recommendation]:
    """Given the surest shift of each reading that matters."""
    open_ones = [row for row in surest if row["source"] in (UNWRITTEN, _LISTED)]
    by_sentence = {readings[row["change"]].as_played: row for row in reversed(open_ones)}
    return [
        Recommendation(
            sentence,
            f"{'The rules do not say so.' if row['source'] == UNWRITTEN else 'Leave no doubt of it.'}"
            f" The other reading moves {shift_text(row)}.",
        )
        for sentence, row in reversed(by_sentence.items())
    ]


def _advice(surest: Sequence[Row], changes: Sequence[Recommendation]) -> str:
    advice = [f"Add to the rules: \u201c{' '.join(each.sentence for each in changes)}\u201d"] * bool(changes)
    if any(row["source"] not in (UNWRITTEN, _LISTED) for row in surest):
        advice.append("Where a printed rule matters, make it hard to miss, and say which version a playtest used.")
    return " ".join(advice) or "Nothing here is shown to need a sentence in the rules."


def study(request: Request, size: Size, play: Play) -> list[Section]:
    game, bots, main = request.game, request.bots, request.bots.main.name
    rule_sets = request.rule_sets(studies_of(game).ruling_players or usual_players(game))
    changes = [change for rules in rule_sets if (change := _other_readings(request, rules)).variants]
    if not changes:
        return [Section("rulings", _QUESTION, [Finding("No other reading can be played with these rules and bots.")])]
    readings = {name: _reading(rules, each.base) for each in changes for name, rules in each.variants.items()}
    shifts = measure_shifts(request, size, play, changes, [games_topic(studies_of(game).figures, SEARCH_SPEED)])
    rows, counts = _ranked(shifts.rows, main, readings), [each.base.players for each in changes]
    by_change = {row["change"]: rows_where(rows, strategy=main, change=row["change"]) for row in rows}
    verdicts = {change: _verdict(own) for change, own in by_change.items()}
    surest = [own[0] for change, own in by_change.items() if verdicts[change] == _MATTERS]
    claims = {row["reading"]: shift_claim(f"{row['reading']} Then ", row, rows) for row in surest}
    lines = [
        [own[0]["reading"], own[0]["source"], verdicts[change], shift_text(own[0]) if own[0]["moved"] else ""]
        for change, own in by_change.items()
    ]
    leading = rows_where(rows, strategy=main, figure=leading_figure(game))
    recommendations = _recommendations(surest, readings)
    title = f"What each reading does to the {leading[0]['label']} and the length"
    return [
        Section(
            "rulings",
            _QUESTION,
            [jointly(_answer(rows, verdicts, bots), claims, "", bots.title), *shifts.caveats],
            rows,
            Chart("rows", title, "", "$reading", panel="$label", reference="no change", only={"charted": [True]}),
            method=(
                f"Each reading meets the same deals as the present rules, with {listed(counts)} players; the chart"
                " shows the count at which it moves most. It matters if a win rate surely moves by more than"
                f" {100 * request.tolerance:g} in 100, or the length by more than {LENGTH_TOLERANCE:.0%}."
                + "".join(f" Only compare measures {topic.name}." for topic in studies_of(game).topics)
                + " No bot was tuned or trained again. "
                + pairing_note([row["variance_saved"] for row in leading])
            ),
            advice=_advice(surest, recommendations),
            headline=True,
            listing=[["reading", "why it arises", "verdict", "what it most surely moves"], *lines],
            details=[
                *(each.finding(bots.title) for each in claims.values()),
                _spread(rows_where(leading, players=counts[0])),
            ],
            recommendations=recommendations,
        )
    ]
