"""The smallest printable change that makes the seats fair."""

from collections.abc import Callable, Collection, Sequence

from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Section, across_levels
from playtest.reports.grids import Vary, grid
from playtest.reports.headlines import measure_shifts
from playtest.reports.lab import Lab
from playtest.reports.prose import changes_text, in_100, listed
from playtest.reports.stats import FAIR, UNDECIDED, Estimate, verdict, worst_gap
from playtest.reports.studies.first_player import Seats, seat_chart, seat_rows
from playtest.reports.workbench.candidates import Candidate, candidate, exact_gap, neighbours, race
from playtest.reports.workbench.compare import shifts_section
from playtest.simulator.errors import InputError
from playtest.simulator.job import fresh_seed
from playtest.simulator.options import spell
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules, rules_files

RULES_FILE = "balanced.toml"
_SEARCH_SECONDS, _CONFIRM_SECONDS, _SIDE_SECONDS = 12, 14, 5
_MOST_ROUNDS = 6
_SHOWN = 10


def _search(lab: Lab, tables: Sequence[Rules], levels: Sequence[Player], vary: Vary) -> list[Candidate]:
    """Race the changes near the rules, and go on from the best for as long as it improves without being fair."""
    best = unchanged = candidate(tables[-1], tables)
    if vary:
        field = [candidate(rules, tables) for _, rules in grid(tables[-1], vary)]
        return race(lab, [unchanged, *(each for each in field if each.size)], levels, _SEARCH_SECONDS, lab.seed)
    if not lab.game.levers:
        raise InputError(f"{lab.game.title} names no options to balance with: give one with --vary KEY=1,2,3.")
    for round_ in range(_MOST_ROUNDS):
        with lab.portion(1 - 0.5**round_, 1 - 0.5 ** (round_ + 1)):
            finalists = race(lab, neighbours(best.tables[-1], tables), levels, _SEARCH_SECONDS, lab.seed)
        if finalists[0].gap.high <= lab.tolerance or finalists[0].gap.high >= best.gap.value > 0:
            break
        best = finalists[0]
    return finalists


def _pick(lab: Lab, finalists: Sequence[Candidate]) -> Candidate:
    fair = [each for each in finalists if each.gap.high <= lab.tolerance]
    tied = [
        each for each in finalists if each.gap.low <= finalists[0].gap.value and finalists[0].gap.low > lab.tolerance
    ]
    return min(fair or tied or finalists[:1], key=lambda each: (each.size, each.gap.value))


def _rule_book_sentence(rules: Rules, original: Rules) -> str:
    levers = {lever.option: lever for lever in rules.game.levers}
    sentences = [
        levers[name].sentence(rules)
        if name in levers
        else f"{rules.game.option_by_name[name].meaning.capitalize()}: {spell(value)}."
        for name, value in rules.differences(original).items()
    ]
    return " ".join(sentences) or f"{changes_text(rules, original)}."


def _fresh_seats(
    lab: Lab, pick: Candidate, players: Callable[[Rules], Sequence[Player]], seconds: float
) -> list[Seats]:
    seed = fresh_seed(lab.seed, f"balance {seconds}")
    seats = [
        Seats(lab.alike(rules, player, seed=seed), Experiment(lab.share_of_time(player)))
        for rules in pick.tables
        for player in players(rules)
    ]
    lab.play([table.experiment for table in seats], seconds)
    return seats


def _gap_of(lab: Lab, seats: Sequence[Seats], names: Collection[str]) -> Estimate:
    gaps = [
        exact_gap(lab, each.job.rules, each.job.players[0]) or each.worst for each in seats if each.strategy in names
    ]
    return worst_gap(gaps)


def _title(outcome: str, sentence: str, tolerance: float, players: str) -> str:
    if outcome == FAIR:
        return (
            f"A fix for {players} play: {sentence}" if sentence else f"The seats are already fair for {players} play."
        )
    found = "is confirmed to bring" if outcome == UNDECIDED else "that was tried brings"
    nearest = sentence or "the rules as they are."
    return f"No change {found} every seat within {100 * tolerance:g} wins in 100. The nearest: {nearest}"


def _exact_findings(lab: Lab, pick: Candidate, original: Rules) -> list[Finding]:
    pairs = [(lab.exact(rules), lab.exact(original.changed({"players": rules.players}))) for rules in pick.tables]
    return [
        Finding(
            f"With perfect play the first player wins exactly {100 * after[0]:.2f} games in 100;"
            f" it was {100 * before[0]:.2f}."
        )
        for after, before in pairs
        if after and before
    ]


def _confirm(lab: Lab, pick: Candidate, original: Rules, levels: Sequence[Player]) -> Section:
    names, rules = [player.name for player in levels], pick.tables[-1]
    seats = _fresh_seats(lab, pick, lab.levels, _CONFIRM_SECONDS)
    if verdict(_gap_of(lab, seats, names), lab.tolerance) == UNDECIDED and not lab.request.games:
        others = [table for table in seats if table.strategy not in names]
        seats = others + _fresh_seats(lab, pick, lambda rules: levels, 2 * _CONFIRM_SECONDS)
    gap = _gap_of(lab, seats, names)
    outcome, sentence = verdict(gap, lab.tolerance), _rule_book_sentence(rules, original) if pick.size else ""
    title = _title(outcome, sentence, lab.tolerance, listed(names))
    text = (
        f"On fresh deals with {listed([each.players for each in pick.tables])} players, the largest gap from a fair"
        f" share is {in_100(gap, 'wins')} for {listed(names)} play: {outcome}."
    )
    verdicts = {table.strategy: verdict(_gap_of(lab, seats, [table.strategy]), lab.tolerance) for table in seats}
    answers = {name: None if each == UNDECIDED else each for name, each in verdicts.items()}
    findings = [Finding(title), across_levels(text, answers), *_exact_findings(lab, pick, original)]
    saved = pick.tables[0] if len(pick.tables) == 1 else rules.with_value("players", lab.request.rules.players)
    return Section(
        "balance",
        "Which rule change makes the seats fair?",
        findings,
        [row for table in seats for row in seat_rows(lab, table)],
        seat_chart(title.rstrip("."), lab.tolerance),
        method=(
            f"The changed rules are in {RULES_FILE}. The search used other deals than these,"
            " so its luck cannot flatter the result."
        ),
        data={"verdict": outcome, "change": rules.differences(original), "sentence": sentence, "gap": gap.row()},
        files=rules_files(saved, RULES_FILE),
    )


def _finalists_section(lab: Lab, finalists: Sequence[Candidate], original: Rules) -> Section:
    rows = [
        {
            "change": changes_text(each.tables[-1], original) or "no change",
            **each.gap.row(),
            "size": each.size,
            "reference": 0.0,
            "unit": RATE,
        }
        for each in finalists[:_SHOWN]
    ]
    title = f"In the search, the smallest gap was with {rows[0]['change']}"
    return Section(
        "candidates",
        "What else came close?",
        [Finding(f"{title}: {in_100(finalists[0].gap, 'wins')}.")],
        rows,
        Chart(
            "rows",
            title,
            "largest gap from a fair share, in 100 games",
            "$change",
            reference="perfectly even",
            tolerance=lab.tolerance,
        ),
        method=(
            "A list is by seat, and its last number repeats. Of the changes that look fair, the smallest is picked."
            " These figures chose the winner, so they flatter it a little."
        ),
    )


def balance(lab: Lab, vary: Vary) -> list[Section]:
    if "players" in vary:
        raise InputError("balance cannot vary players: list the counts with --players.")
    tables = lab.tables()
    solved = len(tables) == 1 and lab.exact(tables[0])
    levels = list(lab.request.strategies) or [lab.main, *([lab.player(lab.roster.perfect)] if solved else [])]
    with lab.portion(0, 0.5):
        finalists = _search(lab, tables, levels, vary)
    pick = _pick(lab, finalists)
    with lab.portion(0.5, 0.85):
        sections = [_confirm(lab, pick, tables[-1], levels), _finalists_section(lab, finalists, tables[-1])]
    if pick.size:
        change = changes_text(pick.tables[-1], tables[-1])
        pairs = [(before, {change: after}) for before, after in zip(tables, pick.tables, strict=True)]
        with lab.portion(0.85, 1):
            shifts = measure_shifts(lab, pairs, _SIDE_SECONDS, fresh_seed(lab.seed, "side effects"))
        sections.append(shifts_section(lab, "side-effects", "What else does the change move?", shifts, ""))
    return sections
