"""What a command will do, as steps, and the doing of it."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import playtest
from playtest.reports.findings.doubts import BotReport
from playtest.reports.findings.prose import all_changes
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Bench, Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.examiner import Examiner, Rivals
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.output.result import Part, Result
from playtest.reports.studies import all_studies, find_study, seat_study, seats
from playtest.reports.studies.catalogue import Answer, Study, studies_of
from playtest.reports.workbench.balance import files_of_fixes, fix_for_report, report_stem
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import Job, digest
from playtest.simulator.engine.player import BotCheck, Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.registry import game_may_read_files, game_remarks, game_sources
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.trainers import sharing_successors

OnProgress = Callable[[float, str], None]


@dataclass(frozen=True)
class Step:
    label: str
    answer: Answer
    seconds: float
    rivals: Rivals | None = None


@dataclass(frozen=True)
class GamePlan:
    request: Request
    steps: tuple[Step, ...]
    notes: Sequence[str] = ()
    changed: Rules | None = None
    """A comparison sets these against the request's rules."""
    remarks: Sequence[str] = ()
    """These are remarks on a file that only this command reads."""


def run_identity(name: str, requests: Sequence[Request], details: Any) -> str:
    """Return a hash of all that decides a result, but for the seed."""
    asked = [
        [
            Job(request.rules, (), 0).identity(),
            [player.identity() for player in request.strategies],
            game_sources(request.game),
            request.rules.targets,
            dataclasses.replace(request, rules=None, strategies=(), rule_flags=None),  # type: ignore[arg-type]
        ]
        for request in requests
    ]
    return digest([name, asked, details, code_version()])[:32]


def may_read_files(requests: Sequence[Request], others: Sequence[Player] = ()) -> bool:
    """A file that code reads as it plays may have changed unnoticed, so such a run's earlier games cannot be kept."""
    players = [*others, *(player for request in requests for player in request.strategies)]
    bots = any(behaviour.reach.may_read_files for player in players for behaviour in player.behaviours)
    return bots or any(game_may_read_files(request.game) for request in requests)


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    games: tuple[GamePlan, ...]
    details: Any = None
    """This stands for whatever else decides the result."""
    is_a_report: bool = False
    """A report needs nearly all the code of its games, and its answers are shown as they come."""
    candidates: tuple[Player, ...] = ()
    """It plays these strategies beyond those of its requests."""

    @property
    def may_read_files(self) -> bool:
        return may_read_files([each.request for each in self.games], self.candidates)

    @property
    def identity(self) -> str:
        return run_identity(self.name, [each.request for each in self.games], self.details)


def step_of(request: Request, label: str, answer: Answer, seconds: float, rivals: Rivals | None = None) -> Step:
    patience = studies_of(request.game).patience.get(label, 1) if request.bots.main.is_learned else 1
    return Step(label, answer, seconds * patience, rivals)


def command_plan(game: GamePlan, details: Any = None) -> Plan:
    """Make the plan for one step on one game."""
    (step,), about = game.steps, game.request.game
    return Plan(f"{about.name}-{step.label}", f"{about.title}: {step.label}", (game,), details)


def _studies_plan(request: Request, studies: Sequence[Study]) -> GamePlan:
    steps = tuple(step_of(request, study.name, study.answer, study.seconds, study.rivals) for study in studies)
    return GamePlan(request, steps, request.counts_left_out())


def study_plan(request: Request, name: str) -> Plan:
    study = find_study(request.game, name)
    if study.check:
        study.check(request.rules)
    return command_plan(_studies_plan(request, [study]))


def _applies(study: Study, request: Request) -> bool:
    try:
        if study.check:
            study.check(request.rules)
    except InputError:
        return False
    bots = request.bots
    if study.needs_the_master(request) and not bots.is_at_hand(bots.load(bots.roster.learned), request.rules):
        return False
    return study.in_report


def _seats_with_a_fix(game: Game) -> Study:
    """Return the seat study, made to go on and look for a fix if it finds the seats unfair."""
    study = seat_study(game)
    if game.objective.is_cooperative:
        return study
    share = study.seconds / (study.seconds + studies_of(game).fixing_seconds)

    def both(request: Request, size: Size, play: Play) -> Iterator[Section]:
        found = seats.measure.measure(request, size.part(share), play)
        yield seats.page(request, found)
        if not (isinstance(play, Examiner) and play.has_failed):  # or else no fix would be offered
            yield from fix_for_report(request, size.part(1 - share), play, found)

    return dataclasses.replace(study, answer=both, seconds=study.seconds / share)


def report_plan(requests: Sequence[Request]) -> Plan:
    games = []
    for request in requests:
        studies = all_studies(request.game, _seats_with_a_fix(request.game)).values()
        games.append(_studies_plan(request, [study for study in studies if _applies(study, request)]))
    name = "report" if len(requests) > 1 else f"{requests[0].game.name}-report"
    return Plan(name, "Balance report", tuple(games), is_a_report=True)


def report_files(requests: Sequence[Request]) -> list[str]:
    """Name the files that a report may write, beyond its pages, charts and tables."""
    return [name for request in requests for name in files_of_fixes(report_stem(request.game))]


def _about(player: Player, bots: Bots) -> dict[str, Any]:
    built_in = bots.roster.by_name.get(player.name.partition(":")[0].lower())
    return {
        "name": player.name,
        "title": bots.title(player.name),
        "description": built_in.description
        if built_in and not player.has_users_code
        else "the designer's own strategy",
        "has_twins": player.has_twins,
        "weights": {**player.weights, "mistakes": player.mistakes},
        "sources": {
            name: {"sha256": hashlib.sha256(text.encode()).hexdigest(), "text": text}
            for name, text in player.sources.items()
        },
    }


def _changes(plan: GamePlan) -> str:
    own = ", ".join(all_changes(plan.request.rules))
    if not plan.changed:
        return own
    after = ", ".join(all_changes(plan.changed, plan.request.rules))
    return f"Before: {own or 'the default rules'}.\nAfter: {after or 'the same'}."


def _remarks(plan: GamePlan) -> list[str]:
    """List what the terminal was warned of as the user's files were read."""
    rules, functions = plan.request.rules, [each for player in plan.request.strategies for each in player.behaviours]
    remarks = [*game_remarks(rules.game), *rules.remarks, *(plan.changed.remarks if plan.changed else ())]
    remarks += [text for function in functions for text in function.reach.remarks(function.origin)]
    return list(dict.fromkeys([*remarks, *plan.remarks]))


def _bot_report(request: Request, checks: Sequence[BotCheck]) -> BotReport:
    name = request.bots.main.name if checks else ""
    return BotReport(checks, name, request.bots.title(name), Scale(request.game.objective))


def facts_of(
    plan: GamePlan, players: Mapping[str, Player], games: int, notes: Sequence[str], checks: Sequence[BotCheck] = ()
) -> dict[str, Any]:
    """Gather the facts for the report's last page, given what was played."""
    rules, roster = plan.request.rules, plan.request.bots.roster
    listed = {name: players[name] for name in roster.by_name if name in players}
    listed |= {player.name: player for player in plan.request.strategies}
    bot_report = _bot_report(plan.request, checks)
    return {
        "rules": dict(rules.values),
        "rulings": [option.name for option in rules.game.options if option.readings],
        "changes": _changes(plan),
        "deck": rules.deck_rows(),
        "strategies": [_about(player, plan.request.bots) for player in listed.values()],
        "games": games,
        "notes": [*plan.notes, *notes, *bot_report.notes],
        "bot_check": bot_report.data,
        "doubt": bot_report.doubt,
        "remarks": _remarks(plan),
        "credit": rules.game.credit,
    }


def empty_result(title: str, games: Sequence[GamePlan], seed: int, command: str) -> Result:
    parts = [Part(each.request.game.name, each.request.game.title, facts_of(each, {}, 0, ())) for each in games]
    return Result(title, command, seed, playtest.__version__, parts)


def carry_out(
    plan: Plan,
    seed: int,
    runner: Runner,
    on_progress: OnProgress = lambda share, label: None,
    on_result: Callable[[Result], None] = lambda result: None,
    command: str = "",
) -> Result:
    """Play the plan, and return its result. `on_result` gets that so far: before any play, and after each section."""
    total, done = sum(step.seconds for each in plan.games for step in each.steps), 0.0
    result = empty_result(plan.title, plan.games, seed, command)
    on_result(result)
    for game, part in zip(plan.games, result.parts, strict=True):
        runner.notes.clear()  # which were about the game before this one
        request, bench = game.request.ready_to_play(seed), Bench(runner)
        examiner = Examiner(request, bench.play, runner.threads, [step.rivals for step in game.steps if step.rivals])
        sections: list[Section] = []
        with sharing_successors():
            for step in game.steps:
                label = f"{part.title}: {step.label}"
                bench.start_step(_portion(on_progress, label, done / total, step.seconds / total))
                for section in step.answer(request, request.size(step.seconds), examiner):
                    sections.append(section)
                    _bring_up_to_date(part, game, sections, bench, examiner.checks)
                    on_result(result)
                _bring_up_to_date(part, game, sections, bench, examiner.checks)
                done += step.seconds
    result.complete = True
    return result


def _bring_up_to_date(
    part: Part, plan: GamePlan, sections: Sequence[Section], bench: Bench, checks: Sequence[BotCheck]
) -> None:
    """Fill in the part from all that has been played. A check that fails late puts the earlier pages in doubt too."""
    part.sections = list(map(_bot_report(plan.request, checks).applied_to, sections))
    part.facts = facts_of(plan, bench.players, bench.games, bench.notes, checks)


def _portion(on_progress: OnProgress, label: str, start: float, length: float) -> Callable[[float], None]:
    return lambda share: on_progress(start + share * length, label)
