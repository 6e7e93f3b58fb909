"""What a person's choices cost. Each that differs from the advice is played out both ways, on the same fresh luck."""

import dataclasses
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import Stage, screen_then_confirm
from playtest.simulator.batch.estimates import Estimate, mean_of
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.forks import branch, deal_afresh, force, payoff, play_on
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.scripted import Question, Sitting, advance
from playtest.simulator.engine.streams import STREAM, derive, random_word
from playtest.simulator.errors import PlaytestError
from playtest.simulator.jit import Entry, Items, Record, compiled
from playtest.simulator.jit.interrupts import awaited
from playtest.simulator.jit.native import address_of, call, record_at
from playtest.simulator.model.records import NO_TURN_LIMIT, SESSION

SECONDS, SECONDS_FOR_A_HINT = 30, 1
_SCREENS = ((0.35, 8), (0.25, 3))  # each one's share of the time, and how many choices go on from it
_MEASURING = 0.4
_FEWEST_PLAY_OUTS, _MOST_PLAY_OUTS = 8, 5000


@compiled
def _play_out(session: Record, seat: int, answer: int, seed: int, luck: Record, wins: np.ndarray) -> int:
    """What the seat could not see is dealt afresh each time, so hindsight plays no part."""
    for index in range(len(wins)):
        fork, luck.counter = branch(session), derive(seed, index)
        theirs = record_at(fork.session, SESSION)
        for entrant in range(session.players):
            theirs.bots[entrant].counter = random_word(luck)
        deal_afresh(fork, luck)
        force(fork, answer)
        play_on(fork, NO_TURN_LIMIT)
        wins[index] = payoff(fork, seat) - theirs.luck[seat]
    return 0


_PLAY_OUT = Entry(_play_out, SESSION, int, int, int, STREAM, Items(np.dtype("f8")))


@dataclass(frozen=True)
class Mistake:
    question: Question
    answer: int
    cost: Estimate
    """It is in wins, or is a share of the range of payouts."""


@dataclass(frozen=True)
class Review:
    choices: int
    differing: int
    """So many of them were not the advice."""
    mistakes: list[Mistake]
    """The costliest come first. Each was measured on other luck than picked it."""


@dataclass(frozen=True)
class Margin:
    other: int
    """This answer did best of those that were not advised."""
    lead: Estimate
    """The advice is this much better, as measured on other luck than picked `other`."""


def _payoffs(question: Question, answer: int, session: Record, count: int, seed: int) -> np.ndarray:
    luck, wins = np.zeros(1, STREAM), np.zeros(count)
    words = address_of(session), question.seat, answer, seed, address_of(luck), address_of(wins), count
    if call(_PLAY_OUT.address, words):
        raise PlaytestError("A bot failed while the game was being looked over.")
    return wins


def _cost(question: Question, answer: int, session: Record, count: int, seed: int, comparisons: int) -> Estimate:
    lost = _payoffs(question, question.advice, session, count, seed) - _payoffs(question, answer, session, count, seed)
    return mean_of(lost.mean(), lost.var(), count, comparisons).within(-1, 1)


def _play_outs(job: Job, seconds: float, answers: int) -> int:
    """Return how often each of so many answers can be played out. Two play-outs are about one game."""
    return min(max(int(2 * seconds / max(answers, 1) / nominal_seconds(job)), _FEWEST_PLAY_OUTS), _MOST_PLAY_OUTS)


def _other_answers(question: Question) -> list[int]:
    """List the answers that differ from the advice. Of subsets, those are the ones that differ by one choice."""
    count = len(question.prompt.choices)
    answers = [question.advice ^ 1 << at for at in range(count)] if question.subset else range(count)
    distinct = {tuple(sorted(question.chosen(each))): each for each in reversed(answers)}
    return sorted(each for each in distinct.values() if not question.is_advised(each))


def margin(sitting: Sitting, question: Question, seconds: float) -> Margin | None:
    """Measure how far the advice leads, for the question that waits. Return None if all answers come to the same."""
    job, others, found = sitting.job, _other_answers(question), list[Margin]()

    def weigh(asked: Question, session: Record) -> None:
        if asked.number == question.number:
            seed, count = fresh_seed(job.seed, f"hint {asked.number}"), _play_outs(job, seconds / 2, len(others))
            best = others[0]
            if others[1:]:
                best = max(others, key=lambda each: _payoffs(question, each, session, count, seed).mean())
            lead = _cost(question, best, session, _play_outs(job, seconds / 2, 2), fresh_seed(seed, "lead"), 1)
            found.append(Margin(best, lead))

    if others:
        advance(dataclasses.replace(sitting, answers=(*sitting.answers, question.advice)), weigh)
    return found[0] if found else None


def _weigh(sitting: Sitting, numbers: Sequence[int], count: int, seed: int, threads: int) -> list[Mistake]:
    found, answers = [], sitting.answers

    def weigh_some(own: Sequence[int]) -> None:
        def weigh(question: Question, session: Record) -> None:
            if question.number in own:
                answer, luck = answers[question.number], fresh_seed(seed, str(question.number))
                found.append(Mistake(question, answer, _cost(question, answer, session, count, luck, len(numbers))))

        advance(sitting, weigh)

    pool = ThreadPoolExecutor(threads)
    for work in [pool.submit(weigh_some, numbers[first::threads]) for first in range(min(threads, len(numbers)))]:
        awaited(work)
    pool.shutdown()
    return sorted(found, key=lambda mistake: (-mistake.cost.value, mistake.question.number))


def review(sitting: Sitting, seconds: float, threads: int) -> Review:
    job, answers, questions = sitting.job, sitting.answers, list[Question]()
    advance(sitting, lambda question, session: questions.append(question))
    differing = [each.number for each in questions if not each.is_advised(answers[each.number])]

    def weigh(numbers: list[int], seed: int, size: Size) -> list[Mistake]:
        return _weigh(sitting, numbers, _play_outs(job, size.seconds, 2 * len(numbers)), seed, threads)

    def keeping(count: int) -> Callable[[list[int], int, Size], list[int]]:
        return lambda *arguments: [mistake.question.number for mistake in weigh(*arguments)[:count]]

    screens = [Stage(share, keeping(count), f"review {stage}") for stage, (share, count) in enumerate(_SCREENS)]
    last = Stage(_MEASURING, weigh, f"review {len(screens)}")
    mistakes = screen_then_confirm(differing, screens, last, job.seed, Size(seconds))
    return Review(len(questions), len(differing), [mistake for mistake in mistakes if mistake.cost.low > 0])
