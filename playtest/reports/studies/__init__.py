"""The studies that suit any game."""

import dataclasses
from collections.abc import Iterator
from functools import partial

from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies import first_player, pace, rulings, skill, tips
from playtest.reports.studies.catalogue import Study, studies_of
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.model.declaration import Game

_FIRST = Study("first-player", "is going first unfair?", first_player.study, 24)
_LAST = (
    Study("rulings", "which other readings of the rules matter?", rulings.study, 14, rulings.check),
    Study("pace", "how long is a game, and how does it end?", pace.study, 5),
    Study("skill", "how much is luck?", skill.study, 13),
)


def _with_addition(study: Study, addition: Study) -> Study:
    seconds = study.seconds + addition.seconds

    def both(request: Request, size: Size, play: Play) -> Iterator[Section]:
        for part in (study, addition):
            yield from part.answer(request, size.part(part.seconds / seconds), play)

    return dataclasses.replace(study, answer=both, seconds=seconds)


def all_studies(game: Game) -> dict[str, Study]:
    first, own = studies_of(game).first or _FIRST, studies_of(game).own
    studies = {study.name: study for study in (first, *own, *_LAST, *studies_of(game).replacements)}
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
