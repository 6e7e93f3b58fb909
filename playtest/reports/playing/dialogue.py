"""What people read and type during a game."""

import re
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any

from playtest.reports.findings.prose import counted, in_100, listed, with_range
from playtest.reports.findings.story import card_lines, lines_of, standing_lines
from playtest.reports.playing.mistakes import Margin, Review
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.replay import card_texts
from playtest.simulator.engine.scripted import Progress, Question
from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import printable
from playtest.simulator.model.declaration import Game, ordinal
from playtest.simulator.model.rules import Rules

_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # and what has scrolled off it
_HINT, _QUIT, _HELP, _CARDS = ("hint", "h"), ("quit", "q", "exit"), ("help", "?"), "cards"
_NOTHING, _EVERYTHING = ("none", "0"), ("all",)
_WIDTH = 100


class Quit(Exception):
    """The person has had enough for now."""


def _tell(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def _typed(prompt: str) -> str:
    try:
        text = " ".join(input(prompt).casefold().split())
    except EOFError:
        raise Quit from None
    except UnicodeDecodeError:
        return ""
    if text in _QUIT:
        raise Quit
    return text


def _is_of_numbers(question: Question) -> bool:
    """Say whether the question asks for one choice, and every choice is a number or a pass.

    Such a choice is typed as it stands, since a second number beside it would mislead.
    """
    return not question.subset and all(re.fullmatch(r"-?\d+|pass", each) for each in question.prompt.choices)


def _listed(question: Question) -> list[int]:
    """List the choices that the menu shows, which leaves out copies."""
    return list(dict.fromkeys(question.prompt.alike or range(len(question.prompt.choices))))


def _how(question: Question) -> str:
    if _is_of_numbers(question):
        return "Type one of them."
    if question.subset:
        return f"Type numbers from 1 to {len(question.prompt.choices)} with spaces between, or all, or none."
    return f"Type one number from 1 to {len(_listed(question))}."


def _named(word: str, choices: Sequence[str]) -> list[int]:
    """List the indices of the choices that a word names, by their number or by words that they hold."""
    if re.fullmatch(r"[0-9]{1,6}", word):
        return [int(word) - 1] if 1 <= int(word) <= len(choices) else []
    exact = [at for at, choice in enumerate(choices) if choice.casefold() == word]
    return exact or [at for at, choice in enumerate(choices) if word and f" {word}" in f" {choice.casefold()}"]


def read_answer(text: str, question: Question) -> int:
    choices = question.prompt.choices
    if _is_of_numbers(question):
        if text not in choices:
            raise InputError("That is not one of the choices.")
        return choices.index(text)
    if not question.subset:
        shown = _listed(question)
        if len(found := _named(text, [choices[at] for at in shown])) != 1:
            raise InputError("That could be several of the choices." if found else "That is not one of the choices.")
        return shown[found[0]]
    if text in (*_NOTHING, *_EVERYTHING):
        return (1 << len(choices)) - 1 if text in _EVERYTHING else 0
    words = list(text) if text.isdecimal() and len(choices) < 10 else text.replace(",", " ").split()
    named = [_named(word, choices) for word in words]
    if not named or not all(named):
        raise InputError("That is not among the choices.")
    return sum({1 << at for each in named for at in each})


def answer_text(question: Question, answer: int) -> str:
    return listed(question.chosen(answer), len(question.prompt.choices)) or "none"


def _hint(question: Question, margin: Margin | None, game: Game) -> str:
    advice, alike = question.advice, question.prompt.alike
    if question.subset:
        typed = " ".join(str(at + 1) for at in range(len(question.prompt.choices)) if advice >> at & 1)
    else:
        typed = "" if _is_of_numbers(question) else str(1 + _listed(question).index(alike[advice] if alike else advice))
    hint = f"The best bot would choose {answer_text(question, advice)}" + (f": type {typed}." if typed else ".")
    if not margin:
        return hint
    other, lead = answer_text(question, margin.other), _cost_text(margin.lead, game)
    if margin.lead.low > 0:
        return f"{hint}\nChoosing {other}, the next best, would cost {lead}."
    if margin.lead.high < 0:
        return f"{hint}\nBut when both are played out, {other} does better by {_cost_text(margin.lead * -1, game)}."
    return f"{hint}\nIt is not clearly better than {other}: its lead is {lead}."


def _menu(question: Question) -> list[str]:
    prompt, items = question.prompt, []
    for number, at in enumerate(_listed(question), 1):
        copies, detail = list(prompt.alike).count(at), prompt.details[at] if prompt.details else ""
        items.append(
            f"{number}) {prompt.choices[at]}{f' x{copies}' if copies > 1 else ''}{f' ({detail})' if detail else ''}"
        )
    if _is_of_numbers(question):
        items = list(dict.fromkeys(prompt.choices))
    width = max(map(len, items)) + 3
    across = max(_WIDTH // width, 1)
    rows = (items[start : start + across] for start in range(0, len(items), across))
    return [f"  {''.join(item.ljust(width) for item in row)}".rstrip() for row in rows]


class Dialogue:
    """Each person is shown only what their seat can see. Where that differs, they take turns at the screen."""

    def __init__(self, rules: Rules, people: Collection[int]) -> None:
        self._game = game = rules.game
        self._cards = card_texts(rules, {card.name for card in rules.deck if card.copies})
        self.other_words = "hint, cards or quit" if self._cards else "hint or quit"
        self._has_words = game.telling is not None
        self._takes_turns = len(people) > 1 and (game.telling is None or game.telling.has_secrets)
        self._at_the_screen: int | None = None
        self._told = dict.fromkeys(people, 0)
        self._scene: list[str] = []

    def _hand_over(self, seat: int) -> None:
        if self._takes_turns and seat != self._at_the_screen:
            if self._at_the_screen is not None and sys.stdout.isatty():
                print(_CLEAR_SCREEN, end="")
            _typed(f"Pass the keyboard to the {ordinal(seat)} player, who presses Enter. ")
            self._scene = []
        self._at_the_screen = seat

    def _catch_up(self, events: Sequence[dict[str, Any]], seat: int) -> None:
        _tell(*lines_of(events[self._told[seat] :], seat))
        self._told |= dict.fromkeys([seat] if self._takes_turns else self._told, len(events))

    def ask(self, question: Question, events: Sequence[dict[str, Any]], margin: Callable[[], Margin | None]) -> int:
        self._hand_over(question.seat)
        if self._has_words:  # or else the events may tell what is hidden
            self._catch_up(events, question.seat)
        scene = [*standing_lines(question.standings, you=question.seat), *(f"  {s}" for s in question.prompt.scene)]
        if scene != self._scene:
            _tell("", *scene)
        self._scene = scene
        _tell(question.prompt.question, *_menu(question))
        while True:
            text = _typed(f"{ordinal(question.seat)} player> ")
            how = f"{_how(question)} You can also type {self.other_words}."
            if text in _HINT:
                _tell(_hint(question, margin(), self._game))
            elif text in _HELP:
                _tell(how)
            elif text == _CARDS and self._cards and text not in question.prompt.choices:
                _tell(*card_lines(self._cards))
            else:
                try:
                    return read_answer(text, question)
                except InputError as problem:
                    _tell(f"{problem} {how}")

    def end(self, progress: Progress) -> None:
        rest = progress.events[min(self._told.values()) :]
        if any("to_others" in event for event in rest):
            _tell("The rest of the game, with nothing hidden:")
        _tell(*lines_of(rest))
        winners = self._game.winners_in(progress.row) if progress.row is not None else []
        result = f"The {listed([ordinal(seat) for seat in winners])} {'players win' if winners[1:] else 'player wins'}."
        is_yours = (
            len(self._told) == 1 and set(self._told) <= set(winners) and (self._game.objective.teams or not winners[1:])
        )
        _tell(
            "", *standing_lines(progress.standings), "You win!" if is_yours else result if winners else "Nobody wins."
        )


def _cost_text(cost: Estimate, game: Game) -> str:
    return (
        with_range(cost * (2 * game.objective.most_paid), game.objective.unit, 2)
        if game.objective.unit
        else in_100(cost, "wins")
    )


def tell_review(review: Review, game: Game, several_people: bool) -> None:
    same = review.choices - review.differing
    _tell(f"The best bot would have made {same} of your {counted(review.choices, 'choices')}.")
    if review.differing:
        _tell("The costliest mistakes:" if review.mistakes else "None of the others is shown to have cost anything.")
    for mistake in review.mistakes:
        question, who = mistake.question, f"The {ordinal(mistake.question.seat)} player" if several_people else "You"
        choices = f" ({', '.join(question.prompt.choices)})" if question.subset else ""
        _tell(
            "",
            *standing_lines(question.standings, you=question.seat),
            *(f"  {line}" for line in question.prompt.scene),
            f"  {question.prompt.question}{choices}",
            f"  {who} chose {answer_text(question, mistake.answer)}."
            f" The best bot would choose {answer_text(question, question.advice)}.",
            f"  That cost {_cost_text(mistake.cost, game)}.",
        )
