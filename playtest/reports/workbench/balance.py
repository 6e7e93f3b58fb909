"""The smallest printable change that makes the seats fair."""

import dataclasses
from collections.abc import Collection, Sequence

from playtest.reports.findings.claims import Band, Claim, Wording
from playtest.reports.findings.prose import changes_text, in_100, listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.fairness import largest_gap, standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats, seat_chart, with_second_look
from playtest.reports.measure.shifts import measure_shifts
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import FAIR, UNDECIDED, UNFAIR, verdict, worst_gap
from playtest.reports.studies.catalogue import topics_of
from playtest.reports.workbench.candidates import Candidate, candidate, exact_gap, neighbours, race
from playtest.reports.workbench.compare import changes_between, shifts_section
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import spell
from playtest.simulator.model.rule_files import rules_files
from playtest.simulator.model.rules import Rules

RULES_FILE = "balanced.toml"
SECONDS = 33
_SEARCH_SHARE, _CONFIRM_SHARE, _SIDE_SHARE = 0.36, 0.43, 0.21
_MOST_ROUNDS = 6
_SHOWN = 10


def _search(request: Request, size: Size, play: Play, levels: Sequence[Player], vary: Vary) -> list[Candidate]:
    """Race the changes near the rules, and go on from the best for as long as it improves without being fair."""
    originals = request.rule_sets()
    best = unchanged = candidate(originals[-1], originals)
    if vary:
        field = [candidate(rules, originals) for _, rules in grid(originals[-1], vary)]
        return race(request, size, play, [unchanged, *(each for each in field if each.size)], levels)
    if not request.game.levers:
        raise InputError(f"{request.game.title} names no options to balance with: give one with --vary KEY=1,2,3.")
    for _ in range(_MOST_ROUNDS):
        size = dataclasses.replace(size, progress=size.progress / 2)
        finalists = race(request, size, play, neighbours(best.rule_sets[-1], originals) or [best], levels)
        if finalists[0].gap.high <= request.tolerance or finalists[0].gap.high >= best.gap.value > 0:
            break
        best = finalists[0]
    return finalists


def _pick(finalists: Sequence[Candidate], tolerance: float) -> Candidate:
    fair = [each for each in finalists if each.gap.high <= tolerance]
    tied = [each for each in finalists if each.gap.low <= finalists[0].gap.value and finalists[0].gap.low > tolerance]
    return min(fair or tied or finalists[:1], key=lambda each: (each.size, each.gap.value))


def _rule_book_sentence(rules: Rules, original: Rules) -> str:
    levers = {lever.option: lever for lever in rules.game.levers}
    sentences = [
        levers[name].sentence(rules)
        if name in levers
        else f"{rules.game.option_by_name[name].meaning.capitalize()}: {spell(value)}."
        for name, value in rules.differences(original).items()
    ]
    cards = changes_text(dataclasses.replace(original, deck=rules.deck), original)
    return " ".join([*sentences, *[f"{cards}."] * bool(cards)])


def _gap_of(request: Request, pick: Candidate, rows: Sequence[Row], names: Collection[str]) -> Estimate:
    return worst_gap(
        [
            exact_gap(request.bots, rules, name) or largest_gap([standing_in(row) for row in seats])
            for rules in pick.rule_sets
            for name in names
            if (seats := rows_where(rows, players=rules.players, strategy=name))
        ]
    )


def confirm(request: Request, size: Size, play: Play, pick: Candidate, names: Sequence[str]) -> list[Row]:
    """The seats on fresh deals."""
    looks, bots = size.looks, request.bots
    among = looks * len(pick.rule_sets) * len(names)

    def look(number: int, only: Collection[str], size: Size) -> list[Row]:
        seed = fresh_seed(request.seed, f"balance {number}")
        jobs = [alike(rules, player, seed) for rules in pick.rule_sets for player in bots.levels(rules)]
        jobs = [job for job in jobs if not only or job.players[0].name in only]
        return play([Seats(job, request, bots.weight(job.players[0]), among) for job in jobs], size).rows()

    rows = look(1, (), size)
    if looks == 1 or verdict(_gap_of(request, pick, rows, names), request.tolerance) != UNDECIDED:
        return rows
    again = look(2, names, dataclasses.replace(size.scaled(2), progress=0))
    return with_second_look(rows, again)


def _title(outcome: str, sentence: str, tolerance: float, players: str) -> str:
    if outcome == FAIR:
        return (
            f"A fix for {players} play: {sentence}" if sentence else f"The seats are already fair for {players} play."
        )
    found = "No change is confirmed to bring" if outcome == UNDECIDED else "The search found no change that brings"
    nearest = sentence or "the rules as they are."
    return f"{found} every seat within {100 * tolerance:g} wins in 100. The nearest: {nearest}"


def _exact_findings(request: Request, pick: Candidate) -> list[Finding]:
    pairs = zip(pick.rule_sets, request.rule_sets(), strict=True)
    chances = [(request.bots.exact(after), request.bots.exact(before)) for after, before in pairs]
    return [
        Finding(
            f"With perfect play the first player wins exactly {100 * after[0]:.2f} games in 100"
            + (f"; it was {100 * before[0]:.2f}." if pick.size else ".")
        )
        for after, before in chances
        if after and before
    ]


def _verdict_section(request: Request, pick: Candidate, rows: list[Row], names: Sequence[str]) -> Section:
    rules, original, tolerance = pick.rule_sets[-1], request.rule_sets()[-1], request.tolerance
    gaps = {name: _gap_of(request, pick, rows, [name]) for name in dict.fromkeys(row["strategy"] for row in rows)}
    gap, hardest = _gap_of(request, pick, rows, names), max(names, key=lambda name: _severity(gaps[name], tolerance))
    claim = Claim(
        f"On fresh deals with {listed([each.players for each in pick.rule_sets])} {hardest} players, the seats are",
        Wording(UNFAIR, UNFAIR, FAIR, UNDECIDED),
        gaps,
        hardest,
        Band(0, tolerance),
        f": the largest gap from a fair share is {in_100(gaps[hardest], 'wins')}.",
        quantity="The largest gap",
    )
    outcome, sentence = verdict(gap, tolerance), _rule_book_sentence(rules, original)
    title = _title(outcome, sentence, tolerance, listed(names))
    saved = rules if len(pick.rule_sets) == 1 else rules.with_value("players", request.rules.players)
    return Section(
        "balance",
        "Which rule change makes the seats fair?",
        [Finding(title), claim.finding(), *_exact_findings(request, pick)],
        rows,
        seat_chart(title.rstrip("."), tolerance),
        method=(
            f"The changed rules are in {RULES_FILE}. The search used other deals than these,"
            " so its luck cannot flatter the result."
        ),
        data={"verdict": outcome, "change": rules.differences(original), "sentence": sentence, "gap": gap.row()},
        files=rules_files(saved, RULES_FILE),
    )


def _severity(gap: Estimate, tolerance: float) -> tuple[bool, float]:
    return gap.low > tolerance, gap.high


def _finalists_section(finalists: Sequence[Candidate], original: Rules, tolerance: float) -> Section:
    rows = [
        {
            "change": changes_text(each.rule_sets[-1], original) or "no change",
            **each.gap.row(),
            "size": each.size,
            "reference": 0.0,
            "unit": RATE,
        }
        for each in finalists[:_SHOWN]
    ]
    title = f"In the search, the smallest gap was with {rows[0]['change']}"
    axis = "largest gap from a fair share, in 100 games"
    return Section(
        "candidates",
        "What else came close?",
        [Finding(f"{title}: {in_100(finalists[0].gap, 'wins')}.")],
        rows,
        Chart("rows", title, axis, "$change", reference="perfectly even", tolerance=tolerance),
        method=(
            "A list is by seat, and its last number repeats. Of the changes that look fair, the smallest is picked."
            " These figures chose the winner, so they flatter it a little."
        ),
    )


def balance(request: Request, size: Size, play: Play, vary: Vary) -> list[Section]:
    if "players" in vary:
        raise InputError("balance cannot vary players: list the counts with --players.")
    originals, bots = request.rule_sets(), request.bots
    solved = not request.strategies and len(originals) == 1 and bots.exact(originals[0])
    levels = [*bots.chosen, *([bots.load(bots.roster.perfect)] if solved else [])]
    finalists = _search(request, size.part(_SEARCH_SHARE), play, levels, vary)
    pick, names = _pick(finalists, request.tolerance), [player.name for player in levels]
    rows = confirm(request, size.part(_CONFIRM_SHARE), play, pick, names)
    names = [name for name in names if rows_where(rows, strategy=name)]
    sections = [
        _verdict_section(request, pick, rows, names),
        _finalists_section(finalists, originals[-1], request.tolerance),
    ]
    if pick.size:
        fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "side effects"))
        changes = changes_between(list(zip(originals, pick.rule_sets, strict=True)))
        shifts = measure_shifts(fresh, size.part(_SIDE_SHARE), play, changes, topics_of(request.game))
        sections.append(shifts_section("side-effects", "What else does the change move?", shifts, bots.main.name))
    return sections
