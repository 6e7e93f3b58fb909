"""Holding compiled rules to the author's Python: the audit's games are played again, by the machine code."""

from collections.abc import Mapping
from functools import partial

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.jit import CompileError, cache
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.compiled_play import CompiledPlay
from playtest.simulator.tabletop.auditing.survey import Configure, Survey, in_authors_terms, survey_of
from playtest.simulator.tabletop.writing.as_python import AsPython


def _first_difference(game: Game, rules: AsPython, configure: Configure, surveys: Mapping[int, Survey]) -> str:
    try:
        _ = kernel_of(game).address
    except CompileError:
        return "failed to compile these rules"
    for players, survey in surveys.items():
        with in_authors_terms(play := CompiledPlay(game, rules, partial(configure, players, []), players)):
            if interruptibly(partial(survey_of, play, 1 / len(surveys))).checksum != survey.checksum:
                return f"compiled these rules wrongly, since random games of {players} then went otherwise"
    return ""


def compiling_fault(game: Game, rules: AsPython, configure: Configure, surveys: Mapping[int, Survey], key: str) -> str:
    """Compile the game, and say what playtest did wrong, if anything. `key` is the audit's."""
    key = f"checked-{key[:32]}-{kernel_of(game).symbol}"
    stored = cache.load(key)
    if stored is None:
        stored = _first_difference(game, rules, configure, surveys).encode()
        cache.save(key, stored)
    return stored.decode()
