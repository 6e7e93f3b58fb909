"""The code that a report will need, in the order in which a second process should compile it."""

from collections.abc import Iterator, Sequence
from functools import partial

from playtest.reports.measure.request import Request
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.engine.links import link
from playtest.simulator.engine.player import Player
from playtest.simulator.jit import Entry
from playtest.simulator.jit.ahead import Wanted
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.registry import find_game


def _kernel_named(game: str) -> Entry:
    return kernel_of(find_game(game))


def _entries_of(player: Player, game: Game) -> Iterator[Entry | None]:
    for behaviours in (player.behaviours, player.stand_in):
        own = [(decision, each) for decision, each in enumerate(behaviours) if is_trusted(each.function)]
        yield from (link(behaviour, game, decision).entry for decision, behaviour in own)
    if player.control_variate:
        yield from (player.control_variate.entry, player.control_variate.outlook)


def _for_game(request: Request) -> list[Wanted]:
    """The report starts with the kernel and the weakest bot, so this starts from the other end."""
    game, trial = request.game, studies_of(request.game).card_trial
    strongest_first = sorted(
        request.bots.levels(request.rules), key=lambda player: (not player.is_learned, player.speed)
    )
    entries = [entry for player in strongest_first for entry in _entries_of(player, game)]
    if trial:
        entries += [trial.survey.watcher if trial.survey else None, trial.watcher(request.rules)]
    if choosing := studies_of(game).choosing:
        entries += [choosing.surveyor, choosing.watcher]
    travelling = [entry for entry in dict.fromkeys(entries) if entry and not entry.function.__closure__]
    kernel: list[Wanted] = [] if game.has_users_code else [partial(_kernel_named, game.name)]
    return [*(partial(Entry, entry.function, *entry.arguments) for entry in travelling), *kernel]


def code_for(requests: Sequence[Request]) -> list[Wanted]:
    """List only playtest's own code, as a user's file should run once."""
    return [wanted for request in requests for wanted in _for_game(request)]
