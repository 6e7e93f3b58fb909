"""The studies that suit any game.

Each is a package of three steps, which never call back. `measure.py` plays the games and returns typed rows,
`judge.py` turns those into claims and verdicts, and `words.py` turns both into a page.
"""

import dataclasses
from collections.abc import Iterator
from functools import partial

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies import choices, figures, pace, rulings, seats, skill, tension, tips
from playtest.reports.studies.catalogue import Study, studies_of
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.model.declaration import Game

_LAST = (
    Study("rulings", "which other readings of the rules matter?", rulings.study, 14, rulings.check),
    Study("pace", "how long is a game, and how does it end?", pace.study, 5),
    Study(
        "tension",
        "does a game stay open until the end?",
        tension.study,
        5,
        tension.check,
        needs_the_master=tension.needs_the_master,
    ),
    Study("skill", "how much does skill count?", skill.study, 13, rivals=skill.measure.trained_counter),
)


def _with_addition(study: Study, addition: Study) -> Study:
    seconds = study.seconds + addition.seconds

    def both(request: Request, size: Size, play: Play) -> Iterator[Section]:
        for part in (study, addition):
            yield from part.answer(request, size.part(part.seconds / seconds), play)

    return dataclasses.replace(study, answer=both, seconds=seconds)


def seat_study(game: Game) -> Study:
    if game.objective.is_cooperative:
        return Study("win-rate", "how often does the table win?", seats.study, 14)
    return Study("first-player", "is going first unfair?", seats.study, 24)


def all_studies(game: Game, first: Study | None = None) -> dict[str, Study]:
    """Return the game's studies in the order of a report. `first` may take the place of the plain seat study."""
    own = list(studies_of(game).own)
    if choosing := studies_of(game).choosing:
        own.append(Study("choices", "which choices matter?", partial(choices.study, choosing=choosing), 30))
    if game.generated:
        question, has_news = "what do the game's own figures come to?", bool(game.recorded or game.reasons[1:])
        own.append(Study("figures", question, figures.study, 3, figures.check, in_report=has_news))
    studies = {study.name: study for study in (first or seat_study(game), *own, *_LAST)}
    for addition in studies_of(game).additions:
        studies[addition.name] = _with_addition(studies[addition.name], addition)
    if coach := studies_of(game).coach:
        answer = partial(tips.study, coach=coach)
        studies["tips"] = Study("tips", "how does the best bot play?", answer, 30, in_report=False)
    return studies


def find_study(game: Game, name: str) -> Study:
    studies, wanted = all_studies(game), name.lower().replace("_", "-")
    if wanted not in studies:
        raise InputError(f"{game.title} has no study '{name}': {suggest(wanted, studies)}")
    return studies[wanted]
