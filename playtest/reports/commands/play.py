"""Seating people among the bots, and keeping their game in a file as it goes."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playtest.reports.commands.arguments import Asked
from playtest.reports.findings.prose import listed
from playtest.reports.findings.shell import command_line
from playtest.reports.measure import readings
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.output.destination import named_file, refuse_to_replace
from playtest.reports.output.terminal import say, warn
from playtest.reports.playing import mistakes
from playtest.reports.playing.dialogue import Dialogue, Quit, tell_review
from playtest.reports.playing.saved_game import DEFAULT_FOLDER, Outcome, SavedGame
from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.batch.line_ups import with_critic_if_quicker
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.engine.scripted import Progress, Question, Sitting, advance
from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import located
from playtest.simulator.model.declaration import Game, ordinal
from playtest.simulator.model.registry import game_argument
from playtest.simulator.model.rules import Rules


def _best(rules: Rules, seated: Sequence[Player] = ()) -> Player:
    """Return the strongest bot that can give hints. If the rivals are named, none is trained just for that."""
    bots = Bots(rules.game, tuple(seated))
    if learned := [player for player in seated if player.is_learned]:
        return learned[0]
    names = (bots.roster.default, *bots.roster.ladder, *filter(None, [bots.roster.learned]))
    return bots.at_hand(names, rules)[-1]


def _player_count(request: Request, people: int, seats: Sequence[int]) -> int:
    if len(request.players) > 1:
        raise InputError("A game has one player count: give --players one number.")
    if request.players:
        return request.players[0]
    return max(people + len(request.strategies), *seats, 0 if request.strategies[1:] else request.rules.players)


def new_game(request: Request, people: int | None, seats: Sequence[int], seed: int) -> SavedGame:
    """Seat the people and the bots for a new game. `seats` count from 1.

    People who were given no seats sit together, from a random seat on. The last bot fills any seats that are left.
    """
    count = people or len(set(seats)) or 1
    if seats and len(set(seats)) != count:
        raise InputError(f"Give each of the {count} people a --seat of their own, or leave --seat out.")
    rules = request.rules.changed({"players": _player_count(request, count, seats)})
    if max(count + len(request.strategies), *seats, 0) > rules.players:
        raise InputError(f"These people, seats and bots do not fit a game of {rules.players}: raise --players.")
    first = fresh_seed(seed, "seat") % rules.players
    taken = [seat - 1 for seat in seats] or [(first + step) % rules.players for step in range(count)]
    names = [player.name for player in request.strategies] or [_best(rules).name]
    bots = itertools.chain(names, itertools.repeat(names[-1]))
    return SavedGame(rules, tuple(None if seat in taken else next(bots) for seat in range(rules.players)), seed)


def new_path(game: Game, out: Path | None, overwrite: bool) -> Path:
    if file := named_file(out, [".json"]):
        refuse_to_replace(file, overwrite)
        return file
    paths = ((out or DEFAULT_FOLDER) / f"{game.name}-{number}.json" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _job(saved: SavedGame, named: Sequence[Player]) -> Job:
    """Return the job that plays a saved game, with the best bot in each person's seat to give hints.

    A file may come from anyone, so a strategy that is code is run only if it is named again.
    """
    given, bots = {player.name: player for player in named}, Bots(saved.rules.game)
    if missing := [name for name in saved.own_bots if name not in given]:
        raise InputError(f"This game was begun against {listed(missing)}: name each again with -s.")
    given |= {name: bots.load(name) for name in saved.seats if name and name not in given}
    best = _best(saved.rules, [given[name] for name in saved.seats if name] or named)
    players = tuple(best if name is None else given[name] for name in saved.seats)
    return with_critic_if_quicker(Job(saved.rules, players, saved.seed, fixed_seats=True), best)


def _outcome(progress: Progress, job: Job) -> Outcome | None:
    if progress.row is None:
        return None
    rows = np.array([progress.row])
    winner, turns, finished = int(rows["winner"][0]), readings.turns(rows, job)[0], readings.finished(rows, job)[0]
    return Outcome(winner if winner >= 0 else None, int(rows["length"][0]), int(turns), bool(finished))


def _check_unchanged(saved: SavedGame, progress: Progress, job: Job) -> None:
    """Refuse a saved game whose moves now make another game.

    The file may not hold all that the game was played from, and playtest's own rules may have been corrected.
    """
    ends_alike = (saved.outcome, len(saved.answers)) == (_outcome(progress, job), len(progress.answers))
    if len(progress.answers) < len(saved.answers) or (saved.outcome and not ends_alike):
        raise InputError("its moves now make another game, so the cards or the rules have changed since it was saved.")


def _with_speeds(sitting: Sitting) -> Sitting:
    job = sitting.job
    return dataclasses.replace(
        sitting, job=dataclasses.replace(job, players=with_counted_speeds(job.players, job.rules))
    )


def _margin(sitting: Sitting, question: Question, effort: float) -> mistakes.Margin | None:
    return mistakes.margin(_with_speeds(sitting), question, mistakes.SECONDS_FOR_A_HINT * effort)


def _play_on(saved: SavedGame, job: Job, path: Path, is_new: bool, effort: float) -> Sitting:
    """Ask the people for their moves until the game ends, and return the finished sitting.

    The file is written only when the game is new or has gone further, so looking at one never changes it.
    """
    dialogue, answers = Dialogue(job.rules, saved.people), saved.answers
    say(f"Answer with a number. At any time you can type help, {dialogue.other_words}.")
    while True:
        with located(str(path)):
            progress = advance(Sitting(job, saved.people, answers))
            _check_unchanged(saved, progress, job)
        if is_new or answers != saved.answers:
            dataclasses.replace(saved, answers=tuple(progress.answers), outcome=_outcome(progress, job)).write(path)
        if not progress.question:
            dialogue.end(progress)
            return Sitting(job, saved.people, progress.answers)
        margin = functools.partial(_margin, Sitting(job, saved.people, progress.answers), progress.question, effort)
        answers = (*progress.answers, dialogue.ask(progress.question, progress.events, margin))


def play(saved: SavedGame, path: Path, request: Request, threads: int | None, *, is_new: bool) -> None:
    game, job = saved.rules.game, _job(saved, request.strategies)
    if not saved.has_its_sources:
        warn(f"The sheet and the rules were not kept in {path}, so its moves are played again under today's.")
    person = "you" if len(saved.people) == 1 else "a person"
    seats = ", ".join(f"{ordinal(seat)} {name or person}" for seat, name in enumerate(saved.seats))
    say(f"{game.title}, seed {saved.seed}. The seats: {seats}.", style="bold")
    try:
        sitting = _play_on(saved, job, path, is_new, request.effort)
    except (Quit, KeyboardInterrupt) as stop:
        own = [word for name in saved.own_bots for word in ("-s", name)]
        if path.exists():
            say(f"\nThe game is saved. To go on: {command_line('play', game_argument(game), '--resume', path, *own)}")
        if isinstance(stop, Quit):
            return
        raise
    say(f"The game is saved in {path}. Looking over your choices.")
    sitting = _with_speeds(sitting)
    tell_review(
        mistakes.review(sitting, mistakes.SECONDS * request.effort, threads or available_cores()), game, person != "you"
    )
    if not saved.is_under(request.rules):  # it was resumed
        request = Asked(rules=saved.rules).request(game)
    if command := request.command("calibrate", path.parent):
        say(f"\nTo see which bot your saved games are most like: {command}")
