"""The page on which choices matter."""

from collections.abc import Sequence

from playtest.reports.findings.prose import cell, counted, listed, quoted, with_players
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import apart
from playtest.reports.statistics.rows import grouped
from playtest.reports.studies.choices.judge import AUTOMATIC, DEAD, HARDLY_EVER, NEARLY_ALWAYS, ChoiceVerdicts
from playtest.reports.studies.choices.measure import Habit
from playtest.simulator.model.choices import KnownOption
from playtest.simulator.model.objective import Objective

_QUESTION = "Which choices matter?"
_CHARTED = 16
_NOTABLE_HABIT, _ENOUGH_GAMES = 0.05, 100
_SHARES = {
    "taken": "taken",
    "taken_early": "taken early",
    "taken_late": "taken late",
    "taken_by_winners": "taken by winners",
    "taken_by_losers": "taken by losers",
}
_TERMS = {
    "Taken": "How often the option is picked when it can be. Early is the first half of an average game.",
    "Dead": "It is hardly ever picked, and any one player picks it in under a tenth of their games.",
    "Automatic": "It is nearly always picked.",
}


def _row(habit: Habit, verdict: str, players: int, request: Request) -> Row:
    scale = Scale(request.game.objective)
    row: Row = {"players": players, "strategy": request.bots.main.name}
    row |= {"question": habit.option.question, "option": habit.option.label, **habit.offered.row("offered")}
    for name, share in zip(
        _SHARES, (habit.taken, habit.early, habit.late, habit.by_winners, habit.by_losers), strict=True
    ):
        row |= share.row(name) if share else dict.fromkeys((name, f"{name}_low", f"{name}_high"))
    row |= scale.columns(habit.loss) if habit.loss else dict.fromkeys(("estimate", "low", "high", "games"))
    return {**row, "unit": scale.unit, "verdict": verdict, "reference": 0.0, "charted": False}


def _rows(judged: ChoiceVerdicts, request: Request) -> list[Row]:
    rows = [_row(habit, verdict, judged.found.players, request) for habit, verdict in judged.verdicts]
    rows.sort(key=lambda row: -(row["estimate"] or 0))
    for row in [row for row in rows if row["estimate"] is not None][:_CHARTED]:
        row["charted"] = True
    return [row for own in grouped(rows, lambda row: row["question"]).values() for row in own]


def _option_text(option: KnownOption) -> str:
    return f"{quoted(option.label)} ({option.question})"


def _by_question(habits: Sequence[Habit]) -> str:
    groups = grouped(habits, lambda each: each.option.question)
    return "; ".join(f"{listed([quoted(each.option.label) for each in own])} ({name})" for name, own in groups.items())


def _out_of(objective: Objective, players: int) -> str:
    """Say how many wins there were to lose, where that is known without playing."""
    if objective.is_for_payouts or objective.is_cooperative:
        return ""
    return f", out of the {100 / len(objective.sides(players)):.0f} that a {objective.side_noun} can expect"


def _answer(judged: ChoiceVerdicts, scale: Scale, play: str) -> Finding:
    opening = f"In {play} {with_players([judged.found.players])},"
    if not judged.found.habits:
        return Finding(f"{opening} nobody was given a choice.")
    if not judged.found.stakes:
        return Finding(f"{opening} the choices were counted. A bot that searches cannot be made to go without them.")
    if not judged.weighty:
        are_all_idle = len(judged.idle) == len(judged.found.stakes)
        return Finding(f"{opening} no decision {'matters much' if are_all_idle else 'is shown to matter yet'}.")
    first, *others = judged.weighty
    cost = f"{scale.amount(first.loss)}{_out_of(scale.objective, judged.found.players)}"
    if tied := [each for each in others if each.loss.high >= first.loss.low]:
        names = listed([quoted(each.question) for each in (first, *tied)])
        text = f"{opening} the decision that matters most is one of these: {names}."
        return Finding(f"{text} Making {quoted(first.question)} at random costs {cost}.")
    text = f"{opening} the decision that matters most is {quoted(first.question)}. Making it at random costs {cost}."
    return Finding(text)


def _winners_habit(habits: Sequence[Habit]) -> list[Finding]:
    """Name the option that winners take most beyond what losers do, if there clearly is one."""
    gaps = [
        (apart(each.by_winners, each.by_losers, len(habits)).low, each.by_winners.value, each.by_losers.value, each)
        for each in habits
        if each.by_winners and each.by_losers and min(each.by_winners.games, each.by_losers.games) >= _ENOUGH_GAMES
    ]
    gap, winners, losers, habit = max(gaps, key=lambda each: each[0], default=(0, 0, 0, None))
    if not habit or gap < _NOTABLE_HABIT:
        return []
    text = f"Winners pick {_option_text(habit.option)} {100 * winners:.0f} times in 100 that they can, and"
    return [Finding(f"{text} losers {100 * losers:.0f}. That may come of being ahead, rather than cause it.")]


def _findings(judged: ChoiceVerdicts, scale: Scale, play: str) -> list[Finding]:
    findings, habits = [_answer(judged, scale, play)], judged.found.habits
    losses = [(each.loss, each.option) for each in habits if each.loss and each.loss.low > 0]
    if losses:
        loss, option = max(losses, key=lambda each: each[0].value)
        text = f"The hardest option to go without is {_option_text(option)}. Never taking it costs"
        findings.append(Finding(f"{text} {scale.amount(loss)}."))
    lists = {
        "Dead, since they are hardly ever taken": _by_question(judged.habits_that_are(DEAD)),
        "Automatic, since they are nearly always taken": _by_question(judged.habits_that_are(AUTOMATIC)),
        "These decisions cost little if made at random, or seldom come up": listed(
            [quoted(each.question) for each in judged.idle]
        ),
    }
    findings += [Finding(f"{label}: {names}.") for label, names in lists.items() if names]
    if judged.found.left_out:
        findings.append(Finding(f"The {counted(judged.found.left_out, 'options')} offered least were not counted."))
    return findings + _winners_habit(habits)


def _listing(rows: Sequence[Row], scale: Scale, has_several_counts: bool) -> list[list[str]]:
    lines = [
        [
            f"{row['question']}: {row['option']}" + (f", {row['players']} players" if has_several_counts else ""),
            row["verdict"],
            f"{row['offered']:.1f}" if row["offered"] >= 0.05 else "under 0.1",
            *("" if row[name] is None else f"{row[name]:.0%}" for name in _SHARES),
            cell(row),
        ]
        for row in rows
    ]
    return [
        [
            "decision: option",
            "verdict",
            "chances to take it in a game",
            *_SHARES.values(),
            f"{scale.noun} lost without it, over all games",
        ],
        *lines,
    ]


def pages(request: Request, judged: Sequence[ChoiceVerdicts], instead: str) -> list[Section]:
    scale, rows = Scale(request.game.objective), [row for each in judged for row in _rows(each, request)]
    findings = [finding for each in judged for finding in _findings(each, scale, request.bots.play)]
    if not rows:
        return [Section("choices", _QUESTION, findings)]
    chart = Chart(
        "rows",
        "The options that are hardest to go without",
        f"{scale.noun} lost by a player who may never take it",
        "$question: $option",
        panel="$players players" if judged[1:] else "",
        reference="no loss",
        tolerance=scale.band(request.tolerance),
        only={"charted": [True]},
    )
    method = (
        "One player's choices are counted, in each seat in turn. A question with only one possible answer is left out."
        f" Late means after the first {counted(judged[0].found.halfway, request.game.length_unit)}, which is half of an"
        f" average game. An option is dead if it is taken at under {100 * HARDLY_EVER:g} offers in 100, and automatic"
        f" at over {100 * NEARLY_ALWAYS:g}. When the player first takes an option, the game is also played on with"
        f" that barred to it for good. {instead} It has not practised going without, so a person who planned for that"
        " could lose less."
    )
    advice = "No option is shown to be dead or automatic. If one that nobody misses should matter, strengthen it."
    if any(each.habits_that_are(DEAD) or each.habits_that_are(AUTOMATIC) for each in judged):
        advice = "Strengthen or cut a dead option, unless it is meant to be bad. An automatic one could just be a rule."
        advice += " Mend any card that is too cheap first, since that can bring a dead option back to life."
    stakes = [
        {"players": each.found.players, "strategy": request.bots.main.name, "question": stake.question}
        | {"reference": 0.0}
        | scale.columns(stake.loss)
        for each in judged
        for stake in each.found.stakes
    ]
    terms = {word: text for word, text in _TERMS.items() if word == "Taken" or rows_where(rows, verdict=word.lower())}
    listing = _listing(rows, scale, bool(judged[1:]))
    return [
        Section(
            "choices",
            _QUESTION,
            findings,
            rows,
            chart if stakes else None,
            method,
            advice,
            listing=listing,
            terms=terms,
        ),
        Section("decisions", "What does answering each question at random cost?", [], stakes),
    ]
