"""Which sentences is the rule sheet missing? Each other reading of the rules, against the present one."""

import contextlib
from collections.abc import Mapping, Sequence

from playtest.reports.findings.claims import CASUAL, casual_beside, jointly
from playtest.reports.findings.prose import changes_text, listed
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import LENGTH_TOLERANCE, games_topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, is_slight, measure_shifts, pairing_note, shift_claim
from playtest.reports.measure.sizing import SEARCH_SPEED, Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.studies.catalogue import studies_of, usual_players
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

_EXPLAINED = 4
_QUESTION = "Which unwritten rules matter?"


def check(rules: Rules) -> None:
    if not any(option.readings for option in rules.game.options):
        raise InputError(f"{rules.game.title} declares no rulings: use sweep to vary its options.")


def _other_readings(request: Request, rules: Rules) -> Change:
    rulings = [option for option in request.game.options if option.readings]
    changes = [{option.name: value} for option in rulings for value in (option.default, *option.readings)]
    variants = {}
    for change in (*changes, *studies_of(request.game).ruling_sets):
        with contextlib.suppress(InputError):  # it does not fit the designer's other options
            changed = rules.nudged(change)
            if changed.values != rules.values and all(can_play(player, changed) for player in request.bots.chosen):
                variants[changes_text(changed, rules)] = changed
    return Change(rules, variants)


def _ranked(shifts: Sequence[Row], main: str) -> list[Row]:
    """By each change's surest shift. For each topic, the chart shows the row that moves most."""
    order = list(dict.fromkeys(row["change"] for row in rows_where(shifts, strategy=main)))
    rows, charted = [], set()
    for row in shifts:
        topic = "the seat that moves most" if row["figure"].startswith("seat_") else row["label"]
        shown = row["strategy"] == main and row["figure"] != "no_winner" and (row["change"], topic) not in charted
        charted |= {(row["change"], topic)} if shown else set()
        rows.append({"rank": order.index(row["change"]) + 1, **row, "topic": topic, "charted": shown})
    return sorted(rows, key=lambda row: row["rank"])


def _spread(first_seats: Sequence[Row]) -> Finding:
    rates = [100 * row[end] for row in first_seats for end in ("before", "after")]
    noise = 100 * max(estimate_in(row).margin for row in first_seats)
    return Finding(
        f"With {first_seats[0]['players']} players, the first player won from {min(rates):.1f} to {max(rates):.1f}"
        f" games in 100 under these readings. Chance alone could make two of them differ by {noise:.1f}."
    )


def _findings(rows: Sequence[Row], main: str, meanings: Mapping[str, str]) -> tuple[str, list[str], list[Finding]]:
    """The title, the changes that matter, and the sentences."""
    by_change = {row["change"]: rows_where(rows, strategy=main, change=row["change"]) for row in rows}
    claims = {
        change: shift_claim(f"With {change} ({meanings[change]}), ", own[0], rows)
        for change, own in by_change.items()
        if own[0]["sure_size"] > 1
    }
    matter, slight = list(claims), [change for change, own in by_change.items() if all(map(is_slight, own))]
    verb = "changes" if len(matter) == 1 else "change"
    title = f"{len(matter)} of {len(by_change)} other readings of the rules clearly {verb} the game"
    if not matter and len(slight) < len(by_change):
        title = "No other reading of the rules is yet shown to change the game"
    surest = f" The surest: {meanings[matter[0]]}." if matter else ""
    if casual := casual_beside(rows, main):
        count = len({row["change"] for row in casual if row["sure_size"] > 1})
        surest += f" That is for {main} players; for {CASUAL} ones, {count} clearly {'does' if count == 1 else 'do'}."
    lists = {
        "These matter too": matter[_EXPLAINED:],
        "Too small to matter": slight,
        "Near the limit, or in need of more games": [change for change in by_change if change not in matter + slight],
    }
    findings = [jointly(f"{title}.{surest}", claims, ""), *(claims[change].finding() for change in matter[:_EXPLAINED])]
    return title, matter, findings + [Finding(f"{label}: {listed(each)}.") for label, each in lists.items() if each]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    game, main = request.game, request.bots.main.name
    rule_sets = request.rule_sets(studies_of(game).ruling_players or usual_players(game))
    changes = [change for rules in rule_sets if (change := _other_readings(request, rules)).variants]
    if not changes:
        return [Section("rulings", _QUESTION, [Finding("No other reading can be played with these rules and bots.")])]
    options = {name: list(rules.differences(each.base)) for each in changes for name, rules in each.variants.items()}
    meanings = {name: "; ".join(game.option_by_name[key].meaning for key in keys) for name, keys in options.items()}
    shifts = measure_shifts(request, size, play, changes, [games_topic(studies_of(game).figures, SEARCH_SPEED)])
    rows, counts = _ranked(shifts.rows, main), [each.base.players for each in changes]
    title, matter, findings = _findings(rows, main, meanings)
    unsettled = list(dict.fromkeys(key for change in matter for key in options[change]))
    first_seats = rows_where(rows, strategy=main, figure="seat_0")
    return [
        Section(
            "rulings",
            _QUESTION,
            [*findings, _spread(rows_where(first_seats, players=counts[0])), *shifts.caveats],
            rows,
            Chart("rows", title, "", "$change", panel="$topic", reference="no change", only={"charted": [True]}),
            method=(
                f"Each reading meets the same deals as the present rules, with {listed(counts)} players; the chart"
                " shows the count at which it moves most. It matters if a win rate surely moves by more than"
                f" {100 * request.tolerance:g} in 100, or the length by more than {LENGTH_TOLERANCE:.0%}."
                + "".join(f" Only compare measures {topic.name}." for topic in studies_of(game).topics)
                + " No bot was tuned or trained again. "
                + pairing_note([row["variance_saved"] for row in first_seats])
            ),
            advice=f"Make sure that the rule sheet settles {listed(unsettled)}." if matter else "",
            headline=True,
        )
    ]
