"""The page on whether a group's games look like the bots'."""

from collections.abc import Mapping, Sequence

from playtest.reports.findings.prose import counted, counts_text, listed, number, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, commands, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.playing.likeness import AGREES, DIFFERS, Likeness
from playtest.reports.playing.logs import LoggedGame
from playtest.reports.statistics.intervals import round_count, round_up
from playtest.reports.statistics.rows import where
from playtest.reports.workbench.calibrate.judge import Calibration
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.objective import Objective


def _amount(row: Row, column: str) -> str:
    return number(100 * row[column], 0) if row["unit"] == RATE else number(row[column])


def _answer(log: Sequence[LoggedGame], verdicts: Mapping[str, str]) -> str:
    agreeing, differing = ([level for level in verdicts if verdicts[level] == kind] for kind in (AGREES, DIFFERS))
    games = "This game" if len(log) == 1 else f"These {len(log):,} games"
    if not differing:
        return f"{games} could have come from {listed(agreeing, joint='or')} play: no level is ruled out."
    if not agreeing:
        chance = "Chance alone says that of a level's own log 1 time in 20."
        return f"No. {games} could hardly have come from {listed(differing, joint='or')} play. {chance}"
    likely, unlikely = listed(agreeing, joint="or"), listed(differing, joint="or")
    return f"{games} could have come from {likely} play, but hardly from {unlikely} play."


def _differences(rows: Sequence[Row]) -> list[Finding]:
    findings = []
    for label in dict.fromkeys(row["label"] for row in rows):
        if own := rows_where(rows, label=label, verdict=DIFFERS):
            ways = {
                "higher": [r for r in own if r["people"] > r["bots"]],
                "lower": [r for r in own if r["people"] < r["bots"]],
            }
            parts = [f"{way} than with {listed([r['level'] for r in each])} play" for way, each in ways.items() if each]
            findings.append(Finding(f"Your figure for {label} is {', and '.join(parts)}."))
    return findings


def _limits(own: Sequence[Likeness], objective: Objective, tolerance: float) -> list[Finding]:
    """Say how large a gap from one level the log could have missed."""
    texts, whose = [], "the table's" if objective.is_cooperative else f"the first {objective.side_noun}'s"
    for row in (*where(own, figure="first_seat"), *where(own, figure="table_wins")):
        gap, text = row.could_miss, f"{counted(row.people.games, 'games')} can show"
        if 0 < gap < 0.5:
            text += f" a gap in {whose} wins only if it is over about {round_up(100 * gap):g} in 100."
        else:
            text += f" next to nothing about {whose} wins."
        if gap > tolerance > 0:
            needed = round_count(row.people.games * (gap / tolerance) ** 2)
            text += f" To see a gap of {100 * tolerance:g} in 100 would take {needed:,} games"
            text += "." if objective.is_cooperative else ", so leave the fairness of the seats to the bots."
        texts.append(text)
    for row in (*where(own, figure="length"), *where(own, figure="turns")):
        length = counted(round_up(row.could_miss or 0.1), row.unit, None)
        texts.append(f"A gap of over about {length} in the average length would very likely have shown.")
    return [Finding(text) for text in texts]


def _row(strategy: str, found: Likeness) -> Row:
    row = {"strategy": strategy, "figure": found.figure, "label": found.label, "people": found.people.value}
    row |= {**found.bots.row("bots"), "verdict": DIFFERS if found.differs else AGREES, **found.people.row()}
    row |= {"could_miss": found.could_miss, "unit": found.unit, "reference": found.people.value}
    return {**row, "axis": "in 100" if found.unit == RATE else found.unit}


def _listing(rows: Sequence[Row]) -> list[list[str]]:
    levels, lines = list(dict.fromkeys(row["level"] for row in rows)), []
    for label in dict.fromkeys(row["label"] for row in rows):
        own = {row["level"]: row for row in rows_where(rows, label=label)}
        cells = {level: _amount(row, "bots") for level, row in own.items()}
        cells |= {level: f"{cells[level]}, {DIFFERS}" for level, row in own.items() if row["verdict"] == DIFFERS}
        first = next(iter(own.values()))
        heading = f"{label}, in 100" if first["unit"] == RATE else label
        lines.append(
            [heading, f"{first['games']:,}", _amount(first, "people"), *(cells.get(each, "") for each in levels)]
        )
    return [["", "games", "people", *levels], *lines]


def _advice(log: Sequence[LoggedGame], seconds: float | None, verdicts: Mapping[str, str]) -> str:
    agreeing, advice = [level for level in verdicts if verdicts[level] == AGREES], "Keep logging your games."
    if not agreeing:
        advice = "Check that your group plays the rules as they are simulated, and counts the length in the same way."
    elif len(agreeing) < len(verdicts):
        advice = f"In a report, go by the figures for {listed(agreeing, joint='or')} play."
    elif not all(entry.length or entry.turns for entry in log):
        advice = "Note each game's length too: it tells the levels apart far sooner than the winner does."
    return advice + (f" Use {seconds:g} seconds for a turn." if seconds else "")


def _seconds_to_use(pace: Estimate | None) -> float | None:
    """Return None while the margin is half of the estimate or more."""
    return max(round(pace.value, 1), 0.1) if pace and pace.margin < pace.value / 2 else None


def pages(request: Request, log: Sequence[LoggedGame], judged: Calibration) -> list[Section]:
    bots, unit = request.bots, request.game.length_unit
    found, nearest, pace = judged.by_level, judged.nearest, judged.pace
    rows = bots.titled([_row(name, each) for name, own in found.items() for each in own])
    by_name = {name: DIFFERS if where(own, differs=True) else AGREES for name, own in found.items()}
    verdicts = {bots.title(name): verdict for name, verdict in by_name.items()}
    findings = [Finding(_answer(log, verdicts) if rows else "The log has no winners or lengths to compare.")]
    findings += [*_differences(rows), *_limits(found[nearest], request.game.objective, request.tolerance)]
    timing = f"A turn takes your group {with_range(pace, 'seconds')}." if pace else ""
    if pace and not all(entry.turns or (entry.length and unit == "turns") for entry in log if entry.minutes):
        timing += f" Where the turns were not counted, {bots.title(nearest)} play gives their number."
    findings.append(Finding(timing or "No game has its minutes, so a turn was not timed."))
    seconds = _seconds_to_use(pace)
    if pace and not seconds:
        findings.append(Finding("That is too rough to use yet: time a few more games."))
    title, templates = "What so many games of each bot would give", ("$level", "", "$label")
    return [
        Section(
            "calibrate",
            "Do your games look like the bots'?",
            findings,
            rows,
            Chart("rows", title, "", *templates, reference="your games", figure="bots") if rows else None,
            method=(
                f"Each level played many games with {counts_text(sorted({len(each.seats) for each in log}))} players,"
                " in the people's seats. Your log is set against imagined logs of the same size from those. A level's"
                " own log is ruled out 5 times in 100. To agree is only not to be ruled out."
            ),
            advice=_advice(log, seconds, verdicts),
            data={"verdicts": by_name, "seconds_per_turn": pace and pace.row(), "logged_games": len(log)},
            listing=_listing(rows),
            commands=commands(
                {"Report with your group's pace": request.command("report", "--seconds-per-turn", f"{seconds:g}")}
                if seconds
                else {}
            ),
        )
    ]
