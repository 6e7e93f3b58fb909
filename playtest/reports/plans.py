"""What a command will do, as steps, and the doing of it."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import playtest
from playtest.reports.catalogue import Study
from playtest.reports.findings import Section
from playtest.reports.lab import Lab, Request
from playtest.reports.output.result import Part, Result
from playtest.reports.prose import changes_text
from playtest.reports.studies import all_studies, find_study
from playtest.simulator.errors import InputError
from playtest.simulator.job import Job, digest
from playtest.simulator.player import Player
from playtest.simulator.provenance import code_version
from playtest.simulator.registry import game_sources
from playtest.simulator.runner import Runner
from playtest.strategies.roster import Roster

OnProgress = Callable[[float, str], None]


@dataclass(frozen=True)
class Step:
    label: str
    run: Callable[[Lab], Sequence[Section]]
    seconds: float = 1


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    games: tuple[tuple[Request, tuple[Step, ...]], ...]
    details: Any = None
    """Whatever else decides the result."""

    @property
    def identity(self) -> str:
        requests = [
            [
                Job(request.rules, (), 0).identity(),
                [player.identity() for player in request.strategies],
                game_sources(request.rules.game),
                request.rules.targets,
                dataclasses.replace(request, rules=None, strategies=()),  # type: ignore[arg-type]
            ]
            for request, _ in self.games
        ]
        return digest([self.name, requests, self.details, code_version()])[:32]


def single(name: str, request: Request, run: Callable[[Lab], Sequence[Section]], details: Any = None) -> Plan:
    game = request.rules.game
    return Plan(f"{game.name}-{name}", f"{game.title}: {name}", ((request, (Step(name, run),)),), details)


def _step(study: Study) -> Step:
    return Step(study.name, lambda lab: study.run(lab, study.seconds), study.seconds)


def study_plan(request: Request, name: str) -> Plan:
    study = find_study(request.rules.game, name)
    if study.check:
        study.check(request.rules)
    return single(study.name, request, _step(study).run)


def _applies(study: Study, request: Request) -> bool:
    try:
        if study.check:
            study.check(request.rules)
    except InputError:
        return False
    return True


def report_plan(requests: Sequence[Request]) -> Plan:
    games = tuple(
        (request, tuple(_step(study) for study in all_studies(request.rules.game).values() if _applies(study, request)))
        for request in requests
    )
    name = "report" if len(requests) > 1 else f"{requests[0].rules.game.name}-report"
    return Plan(name, "Balance report", games)


def _about(player: Player, roster: Roster) -> dict[str, Any]:
    built_in = roster.by_name.get(player.name.partition(":")[0].lower())
    return {
        "name": player.name,
        "description": built_in.description if built_in else "the designer's own strategy",
        "weights": {**player.weights, "mistakes": player.mistakes},
        "sources": {
            name: {"sha256": hashlib.sha256(text.encode()).hexdigest(), "text": text}
            for name, text in player.sources.items()
        },
    }


def _facts(lab: Lab) -> dict[str, Any]:
    rules = lab.request.rules
    named = {player.name: player for player in lab.request.strategies}
    plain = {name: player for name, player in (lab.seen | lab.bench.players).items() if name in lab.roster.by_name}
    order = list(lab.roster.by_name)
    players = dict(sorted(plain.items(), key=lambda item: order.index(item[0]))) | named
    return {
        "rules": dict(rules.values),
        "rulings": [option.name for option in lab.game.options if option.readings],
        "changes": changes_text(rules),
        "deck": rules.deck_rows(),
        "strategies": [_about(player, lab.roster) for player in players.values()],
        "games": lab.games + lab.bench.games,
        "notes": lab.notes + lab.bench.notes,
        "credit": lab.game.credit,
    }


def carry_out(
    plan: Plan, seed: int, runner: Runner, on_progress: OnProgress, command: str = "", destination: Path = Path()
) -> Iterator[Result]:
    """Yields the result so far: before any play, and after each step."""
    total, done, label = sum(step.seconds for _, steps in plan.games for step in steps), 0.0, ""
    labs = [Lab(request, seed, runner, lambda share: on_progress(share, label)) for request, _ in plan.games]
    parts = [Part(lab.game.name, lab.game.title, _facts(lab)) for lab in labs]
    result = Result(plan.title, command, seed, playtest.__version__, parts)
    yield result
    for lab, part, (_, steps) in zip(labs, parts, plan.games, strict=True):
        lab.command, lab.destination = command, destination
        for step in steps:
            label = f"{lab.game.title}: {step.label}"
            with lab.portion(done / total, (done + step.seconds) / total):
                part.sections += step.run(lab)
            done += step.seconds
            part.facts = _facts(lab)
            yield result
    result.complete = True
