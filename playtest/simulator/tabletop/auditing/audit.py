"""The audit. It is the same on every machine, and is cached.

It plays the machine code if there is any. That cannot name the author's line, so whatever part of the audit finds
something amiss is then done again with the author's Python, which has the last word.
"""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.errors import InputError, PastALimit, together
from playtest.simulator.files.stored import structured
from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import CompileError, cache
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.model.declaration import Game
from playtest.simulator.tabletop.auditing.compiled_play import CompiledPlay
from playtest.simulator.tabletop.auditing.cross_check import SampledPlay, first_difference
from playtest.simulator.tabletop.auditing.leaks import faults_in_a_turn
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.auditing.survey import STEPS, Configure, Samples, Survey, in_authors_terms, survey_of
from playtest.simulator.tabletop.auditing.whole_games import leak_in_a_whole_game
from playtest.simulator.tabletop.running.choices import MOST_ASKS
from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.writing.as_python import AsPython

_CHECKED_TURNS, _TRIES_FOR_FURTHER_FAULTS = 120, 12
_TURNS_BEFORE_COMPILING = 6
_OPENINGS, _OPENING_TURNS, _SHARE_FOR_A_WHOLE_GAME = 4, 3, 0.5


@dataclass(frozen=True)
class Audit:
    surveys: list[Survey]
    """There is one survey for each number of players, from the fewest up."""
    remarks: list[str]
    compiling_fault: str
    """If playtest could not compile the rules truly, this says what it did."""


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


@dataclass(frozen=True)
class _Auditor:
    rules: AsPython
    counts: Sequence[int]
    configure: Configure

    @property
    def _share(self) -> float:
        return 1 / len(self.counts)

    def _in_python(self, players: int, samples: Samples) -> RandomPlay:
        return RandomPlay(self.rules, partial(self.configure, players, samples), players)

    def gets_going(self) -> bool:
        """Say whether a game's first turns can be played. A fault there is told without the wait for compiling."""
        try:
            with in_authors_terms(play := self._in_python(self.counts[0], [])):
                play.new_game()
                for _ in range(_TURNS_BEFORE_COMPILING):
                    if not play.take_turn():
                        break
        except InputError:
            return False
        return True

    def surveys_in_python(self) -> tuple[list[Survey], list[str]]:
        """Return a survey for each number of players, and any remarks on how the games ended."""
        surveys, remarks = [], []
        for players in self.counts:
            try:
                with in_authors_terms(play := self._in_python(players, [])):
                    surveys.append(survey_of(play, self._share))
            except InputError as error:
                if isinstance(error.__context__, PastALimit):  # which is slow to meet again
                    raise
                raise _with_further_faults(error, self.rules, self.counts, self.configure) from None
            remarks += _check_endings(play, surveys[-1])
        return surveys, remarks

    def compiled_surveys(self, game: Game) -> tuple[list[Survey], list[str]] | None:
        """Return what `surveys_in_python` would, or None if a turn fails or Python plays it otherwise."""
        surveys, remarks, answers_met = [], [], set[int]()
        for players in self.counts:
            play = SampledPlay(game, self.rules, partial(self.configure, players, []), players, answers_met)
            try:
                surveys.append(interruptibly(partial(survey_of, play, self._share)))
                if not play.python_agrees():
                    return None
            except Exception:  # Python will meet it too, and say whose fault it is
                return None
            remarks += _check_endings(play, surveys[-1])
        return surveys, remarks

    def _leaks(self, play: RandomPlay, survey: Survey) -> tuple[list[str], list[str]]:
        """Return the leaks that stop the game, or else those that are only remarked on."""
        turns = min(_CHECKED_TURNS, STEPS * (1 + survey.turns) / (1 + survey.asks)) * self._share
        faults = _leaks_in_turns(play, int(turns))
        return faults, [] if faults else _leaks_in_whole_games(play, turns)

    def _may_leak(self, game: Game, players: int, survey: Survey, is_remarked_on: bool) -> bool:
        play = CompiledPlay(game, self.rules, partial(self.configure, players, survey.samples), players)
        try:
            faults, remarks = interruptibly(partial(self._leaks, play, survey))
        except Exception:  # Python will meet it too, and say whose fault it is
            return True
        return bool(faults or (remarks and not is_remarked_on))

    def check_leaks(self, game: Game | None, surveys: Sequence[Survey]) -> list[str]:
        """Refuse a game with leaks in its turns. Return a remark on the first leak in a whole game, if there is one."""
        remarks: list[str] = []
        for players, survey in zip(self.counts, surveys, strict=True):
            if not game or self._may_leak(game, players, survey, bool(remarks)):
                with in_authors_terms(play := self._in_python(players, survey.samples)):
                    faults, found = self._leaks(play, survey)
                if faults:
                    raise InputError(together(faults))
                remarks += found
        return remarks[:1]


def _compiles(game: Game) -> bool:
    try:
        return bool(kernel_of(game).address)
    except CompileError:
        return False


def _audited(rules: AsPython, game: Game | None, counts: Sequence[int], configure: Configure) -> Audit:
    auditor, fault = _Auditor(rules, counts, configure), ""
    compiles = lru_cache(_compiles)  # a failure is as slow as a success, and is not otherwise kept
    found = auditor.compiled_surveys(game) if game and auditor.gets_going() and compiles(game) else None
    surveys, remarks = found or auditor.surveys_in_python()
    if game and not found:
        fault = "failed to compile these rules"
        if compiles(game):
            fault = first_difference(game, rules, configure, dict(zip(counts, surveys, strict=True)))
    leaks = auditor.check_leaks(None if fault else game, surveys)
    return Audit(surveys, [*remarks[:1], *leaks], fault)


def audit(rules: AsPython, game: Game | None, counts: Sequence[int], configure: Configure, version: str) -> Audit:
    """Audit the rules, or return the cached audit.

    `game` has the same rules as translated, if they can be. `version` changes with anything that the author can change.
    """
    key = f"audit-{version[:32]}-{kernel_of(game).symbol if game else 'python'}"
    if stored := cache.load(key):
        return structured(json.loads(stored), Audit, "The audit")
    found = _audited(rules, game, counts, configure)
    cache.save(key, json.dumps(dataclasses.asdict(found)).encode())
    return found
