"""The audit. It is the same on every machine, and is cached."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from playtest.simulator.errors import InputError, PastALimit, together
from playtest.simulator.files.stored import structured
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import cache
from playtest.simulator.tabletop.auditing.leaks import faults_in_a_turn
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.auditing.survey import STEPS, Configure, Survey, in_authors_terms, survey_of
from playtest.simulator.tabletop.auditing.whole_games import leak_in_a_whole_game
from playtest.simulator.tabletop.running.choices import MOST_ASKS
from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.writing.as_python import AsPython

_CHECKED_TURNS, _TRIES_FOR_FURTHER_FAULTS = 120, 12
_OPENINGS, _OPENING_TURNS, _SHARE_FOR_A_WHOLE_GAME = 4, 3, 0.5


@dataclass(frozen=True)
class Audit:
    surveys: list[Survey]
    """There is one survey for each number of players, from the fewest up."""
    remarks: list[str]


def _check_endings(play: RandomPlay, survey: Survey) -> list[str]:
    place, limit = origin_of(play.rules.turn), int(play.core.settings.max_turns)
    count = f"{survey.games - survey.ended} of {survey.games} random games of {play.players}"
    if not survey.ended and play.core.ending:
        raise InputError(
            f"{place}: the game does not end. {count} reached {limit:,} turns, or {MOST_ASKS:,} choices in one turn."
            " End it with finish, win, lose or tie; or if games really are that long, raise the option max_turns."
        )
    if 2 * survey.ended < survey.games:
        return [f"{place}: {count} did not end. Bots that begin at random learn such a game slowly."]
    return []


def _leaks_in_turns(play: RandomPlay, count: int) -> list[str]:
    """Check so many turns, and describe the first leak at each place in the rules."""
    play.core.session.reads_observation, leaks = True, dict[str, str]()
    play.new_game()
    for turn in range(count):
        if play.core.ending:
            play.new_game()
        mover = play.core.visible.mover
        for leak in faults_in_a_turn(play, sorted({mover, (mover + 1 + turn // 2) % play.players})):
            leaks.setdefault(leak.partition(": ")[0], leak)
    return list(leaks.values())


def _with_further_faults(first: InputError, rules: AsPython, counts: Sequence[int], configure: Configure) -> InputError:
    """Return an error that also tells of the other places at which random games fail."""
    faults = {str(first).partition(": ")[0]: str(first)}
    for attempt in range(_TRIES_FOR_FURTHER_FAULTS):
        players = counts[attempt % len(counts)]
        play = RandomPlay(rules, partial(configure, players, []), players)
        play.luck.seed(f"another {attempt}")
        try:
            with in_authors_terms(play):
                survey_of(play, 1 / _TRIES_FOR_FURTHER_FAULTS)
        except InputError as error:
            faults.setdefault(str(error).partition(": ")[0], str(error))
    return InputError(together(faults.values()))


def _leaks_in_whole_games(play: RandomPlay, turns: float) -> list[str]:
    """Look for leaks in the first turns of several games, when most is still secret, and then in one whole game.

    These are only remarked on. Players can see a public field, so the bots play the game fairly as it is written.
    """
    if not any(field.shape.sight != Sight.PUBLIC for field in play.rules.layout.fields):
        return []
    lengths = [*[_OPENING_TURNS] * _OPENINGS, max(int(turns * _SHARE_FOR_A_WHOLE_GAME), _OPENING_TURNS)]
    leaks = [leak_in_a_whole_game(play, number % play.players, length) for number, length in enumerate(lengths)]
    return list(filter(None, leaks))


def _audited(rules: AsPython, counts: Sequence[int], configure: Configure) -> Audit:
    surveys, remarks, leaks, share = [], [], [], 1 / len(counts)
    for players in counts:
        try:
            with in_authors_terms(play := RandomPlay(rules, partial(configure, players, []), players)):
                surveys.append(survey := survey_of(play, share))
        except InputError as error:
            is_slow_to_meet = isinstance(error.__context__, PastALimit)
            raise (error if is_slow_to_meet else _with_further_faults(error, rules, counts, configure)) from None
        remarks += _check_endings(play, survey)
        turns = min(_CHECKED_TURNS, STEPS * (1 + survey.turns) / (1 + survey.asks)) * share
        with in_authors_terms(play := RandomPlay(rules, partial(configure, players, survey.samples), players)):
            if faults := _leaks_in_turns(play, int(turns)):
                raise InputError(together(faults))
            leaks += _leaks_in_whole_games(play, turns)
    return Audit(surveys, [*remarks[:1], *leaks[:1]])


def audit(rules: AsPython, counts: Sequence[int], configure: Configure, version: str) -> Audit:
    """Audit the rules, or return the cached audit. `version` changes with anything that could change the outcome."""
    key = f"audit-{version[:32]}"
    if stored := cache.load(key):
        return structured(json.loads(stored), Audit, "The audit")
    found = _audited(rules, counts, configure)
    cache.save(key, json.dumps(dataclasses.asdict(found)).encode())
    return found
