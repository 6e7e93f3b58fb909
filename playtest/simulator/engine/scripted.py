"""A game whose answers so far are known. It is played again from its start each time, so it needs no other state."""

import dataclasses
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.engine.faults import describe
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.recording import Recording
from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.jit import Record, record_type
from playtest.simulator.jit.callbacks import PythonEntry
from playtest.simulator.model.declaration import Prompt
from playtest.simulator.model.records import MAX_PLAYERS

_NO_NOTES = record_type(unused="i8")
_BREAK_OFF = -1  # no legal answer


@dataclass(frozen=True)
class Sitting:
    job: Job
    """The job has fixed seats. A person's seat holds the bot that advises them."""
    people: Collection[int]
    answers: Sequence[int]
    """These are all the answers so far, including those of the bots."""


@dataclass(frozen=True)
class Question:
    """A question is a decision that is put to a person."""

    number: int
    """This many answers came before it, including those of the bots."""
    seat: int
    prompt: Prompt
    subset: bool
    standings: list[str]
    advice: int
    """The bot that stands behind the seat would give this answer."""

    def chosen(self, answer: int) -> list[str]:
        choices = self.prompt.choices
        return [each for at, each in enumerate(choices) if answer >> at & 1] if self.subset else [choices[answer]]

    def is_advised(self, answer: int) -> bool:
        return sorted(self.chosen(answer)) == sorted(self.chosen(self.advice))


@dataclass(frozen=True)
class Progress:
    answers: list[int]
    events: list[dict[str, Any]]
    question: Question | None
    """This question is waiting for an answer. It is None once the game is over."""
    row: Record | None
    standings: list[str]
    """These standings hide nothing."""


def _plain(value: Any, players: int) -> Any:
    if getattr(value, "shape", ()):
        return [_plain(item, players) for item in (value[:players] if len(value) == MAX_PLAYERS else value)]
    names = getattr(getattr(value, "dtype", None), "names", None)
    return (
        {name: _plain(value[name], players) for name in names if name != "rules"} if names else np.asarray(value).item()
    )


def _prompt(job: Job, state: Record, decision: int, count: int) -> Prompt:
    """Put a decision into words. A game that has no words for people shows just what a bot would see."""
    rules, game = job.rules, job.rules.game
    if game.telling:
        return game.telling.prompt(state, rules, decision, count)
    scene = f"You see: {describe(_plain(state.visible, rules.players))}"
    return Prompt(f"{game.decisions[decision].meaning}?", game.describe_choices(state, rules, decision, count), [scene])


def advance(sitting: Sitting, on_answered: Callable[[Question, Record], None] | None = None) -> Progress:
    """Give the answers, then let the bots play until a person is asked.

    `on_answered` gets each question that a person has already answered, with the session, from which it may branch.
    """
    job, people, answers = sitting.job, sitting.people, sitting.answers
    game, given, waiting = job.rules.game, list[int](), list[Question]()

    def question(state: Record, decision: int, advice: int, count: int) -> Question:
        seat, subset = int(state.visible.seat), game.decisions[decision].subset
        prompt = _prompt(job, state, decision, count)
        return Question(len(given), seat, prompt, subset, recording.standings(seat), advice)

    def watch(state: Record, notes: Record, decision: int, answer: int, count: int) -> int:
        if len(given) < len(answers):
            if not 0 <= answers[len(given)] < (1 << count if game.decisions[decision].subset else count):
                raise InputError(f"answer {len(given) + 1} is not a legal move: the file or the game has changed.")
            if on_answered and state.visible.seat in people:
                on_answered(question(state, decision, answer, count), state.session)
            answer = answers[len(given)]
        elif state.visible.seat in people:
            waiting.append(question(state, decision, answer, count))
            return _BREAK_OFF
        given.append(answer)
        return answer

    watcher = PythonEntry(watch, game.state_type, _NO_NOTES, int, int, int)
    recording = Recording(dataclasses.replace(job, watcher=watcher))
    try:
        row = recording.play(0)
    except PlaytestError as failure:
        if watcher.callback.error or not waiting:
            raise watcher.callback.error or failure from None
        row = None
    return Progress(given, recording.events(), waiting[0] if waiting else None, row, recording.standings())
