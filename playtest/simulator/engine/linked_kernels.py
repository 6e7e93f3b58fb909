"""A kernel that is linked for one job: it calls that job's bots directly, and has its options compiled in.

It plays the same games as the ordinary one, and is not used unless a trial shows that.
"""

import dataclasses
import os
from collections.abc import Callable, Iterable, Sequence
from enum import Enum

import numpy as np

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.fixed_fields import doubtful_types, named_numbers, numbers_in, view_numbers
from playtest.simulator.engine.job import Job, digest
from playtest.simulator.engine.links import link
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.jit import Entry, cache, interpreted, machine_code
from playtest.simulator.jit.entry import stored_address
from playtest.simulator.jit.linking import CONSULTED, FixedField, LinkedPart, join
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.model.records import BOT

_SECONDS_TO_REPAY = 60  # linking takes up to 10, and saves about a sixth of the rest
_SECONDS_TO_LOOK = 1
_TRIAL_GAMES = 1000


class Linking(Enum):
    NEVER = "never"
    IF_STORED = "if stored"
    ALWAYS = "always"

    @classmethod
    def for_run(cls, seconds: float) -> "Linking":
        """Decide whether to link, given how many seconds each job is expected to keep the user waiting."""
        asked = os.environ.get("PLAYTEST_LINK", "").strip().lower()
        if asked not in ("", cls.ALWAYS.value, cls.NEVER.value):
            raise InputError(f"PLAYTEST_LINK cannot be '{asked}': set it to always or never, or leave it unset.")
        if asked:
            return cls(asked)
        if seconds >= _SECONDS_TO_REPAY:
            return cls.ALWAYS
        return cls.IF_STORED if seconds >= _SECONDS_TO_LOOK else cls.NEVER


def _suits(job: Job) -> bool:
    """Say whether a job can be linked and would gain by it.

    Forks and critics use other states, or write to this one. They and search bots take most of the time anyway.
    """
    if job.further_columns or job.imagines or interpreted() or not job.rules.game.compiles:
        return False
    return not any(player.searches for player in job.players)


def _switch(label: str, on: str, targets: Sequence[str]) -> str:
    cases = " ".join(f"i64 {number}, label %{target}" for number, target in enumerate(targets))
    return f"{label}: switch i64 %{on}, label %never [{cases}]"


def _glue(bots: Sequence[Sequence[LinkedPart]]) -> str:
    """Write the LLVM code that calls the right bot, given the part for each decision and entrant.

    Where all entrants have the same part, the choice between them is optimised away.
    """
    names = [[part.name for part in by_entrant] for by_entrant in bots]
    functions = sorted({name for by_entrant in names for name in by_entrant})
    words = "i64 %view, i64 %choices, i64 %count, i64 %bot"
    return "\n".join(
        [
            *(f"declare i64 @{name}(i64, i64, i64, i64)" for name in functions),
            f"define i64 @{CONSULTED}({words}, i64 %decision, i64 %answers) alwaysinline {{",
            f"start: %address = add i64 %bot, {offset_of(BOT, 'entrant')}",
            "%pointer = inttoptr i64 %address to ptr",
            "%entrant = load i64, ptr %pointer",
            "br label %first",
            _switch("first", "decision", [f"decision{number}" for number in range(len(names))]),
            *(_switch(f"decision{number}", "entrant", by_entrant) for number, by_entrant in enumerate(names)),
            *(f"{name}: %{name}.answer = call i64 @{name}({words}) ret i64 %{name}.answer" for name in functions),
            "never: unreachable }",
        ]
    )


def _shared(
    engines: Sequence[Engine], find: Callable[..., Iterable[FixedField]], entry: Entry | None
) -> list[FixedField]:
    """List the fields on which two engines agree. What differs, such as an address or the seed, is no constant."""
    unless = doubtful_types(engines[0].game.state_type, entry)
    pairs = zip(*(find(each.memory[0], unless) for each in engines), strict=True)
    return [field for field, other in pairs if field == other]


def _kernel_part(job: Job, engines: Sequence[Engine]) -> LinkedPart:
    kernel, rates = engines[0].kernel, {player.mistakes for player in job.players}
    of_every_bot = named_numbers(BOT, {"mistakes": rates.pop()} if len(rates) == 1 else {})
    may_hold_records = None if job.rules.game.generated else kernel
    return LinkedPart(kernel, (*_shared(engines, numbers_in, may_hold_records), *of_every_bot))


def _bot_part(player: Player, decision: int, engines: Sequence[Engine]) -> LinkedPart | None:
    """Return the part that makes this decision for a player, or None if it runs as Python."""
    linked = link(player.behaviours[decision], engines[0].game, decision)
    if linked.entry is None:
        return None
    weights = named_numbers(linked.bot_type["weights"], player.weights)
    return LinkedPart(linked.entry, (*_shared(engines, view_numbers, linked.entry), *weights))


def _passes_trial(job: Job, kernel: Entry) -> bool:
    engines = Engine(job), Engine(job, linked=kernel)
    try:
        ordinary, linked = (each.play(0, np.zeros_like(each.new_rows(_TRIAL_GAMES))) for each in engines)
    except PlaytestError:  # the run itself will meet it, and explain it
        return False
    return bool(np.array_equal(ordinary, linked))


def _kernel_at(address: int, like: Entry) -> Entry:
    kernel = Entry(like.function, *like.arguments)
    kernel.address = address
    return kernel


def linked_kernel(job: Job, linking: Linking) -> Entry | None:
    """Return a kernel that is linked for this job, or None if the ordinary kernel is to play."""
    if linking is Linking.NEVER or not _suits(job):
        return None
    engines = Engine(job), Engine(dataclasses.replace(job, seed=job.seed ^ 1))
    found = [
        [_bot_part(player, decision, engines) for player in job.players]
        for decision in range(len(job.rules.game.decisions))
    ]
    main, bots = _kernel_part(job, engines), [list(filter(None, parts)) for parts in found]
    if bots != found:
        return None
    glue = _glue(bots)
    symbol = f"playtest_{digest([main.name, glue])[:32]}"
    if address := stored_address(symbol):
        return _kernel_at(address, main.entry)
    if linking is not Linking.ALWAYS:
        return None
    Entry.before_compiling()
    code = join(symbol, main, glue, [part for parts in bots for part in parts])
    if not (code and (address := machine_code.load(symbol, code))):
        return None
    if not _passes_trial(job, kernel := _kernel_at(address, main.entry)):
        return None
    cache.save(symbol, code.packed())
    return kernel
