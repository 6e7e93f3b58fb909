"""From what an author has written to the engine's declaration of a game."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from playtest.simulator.engine.job import digest
from playtest.simulator.errors import InputError, faults_in, remark, together
from playtest.simulator.files.text_files import read_text
from playtest.simulator.jit import Record, interpreted
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.model.declaration import Decision, Game, Generated, Telling
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.options import BySeat, Option
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.auditing.audit import audit
from playtest.simulator.tabletop.auditing.survey import Samples, Survey
from playtest.simulator.tabletop.configuring import Configurer, Settings
from playtest.simulator.tabletop.options import EXTRA_POINTS, head_starts, lever_of, needs_extra_points
from playtest.simulator.tabletop.running.codes import Ending, Event, Sight
from playtest.simulator.tabletop.running.core import HEAD, row_recording
from playtest.simulator.tabletop.telling import events, prompts, table
from playtest.simulator.tabletop.translating.kinds import Consequence, RulesMistake, Untranslatable
from playtest.simulator.tabletop.translating.program import Translation, translate
from playtest.simulator.tabletop.work import cost
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.figures import figures_in
from playtest.simulator.tabletop.writing.layout import Field, Layout
from playtest.simulator.tabletop.writing.sheets import Sheets
from playtest.simulator.tabletop.writing.wordings import Wordings


@dataclass(frozen=True)
class Manuscript:
    """This holds all that the author has declared."""

    name: str
    title: str
    counts: range
    usual_players: int
    options: tuple[Option, ...]
    teams: tuple[int, ...]
    """This holds each seat's team. It is empty if all play for themselves."""
    payout_unit: str
    most_paid: int
    seconds_per_turn: float
    sheets: Sheets = field(default_factory=Sheets)
    fields: tuple[Field, ...] | None = None
    set_up: Callable[..., None] | None = None
    turn: Callable[..., None] | None = None
    faults: tuple[str, ...] = ()
    """These were found in the declarations. They wait to be told with any in the rules."""
    misdeclared: frozenset[str] = frozenset()
    """These fields and columns are missing because of them."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TabletopGame(Game):
    layout: Layout
    surveys: Mapping[int, Survey]
    """This holds the audit's survey for each number of players."""
    reads_turn: bool
    """This says whether the rules ask which turn it is."""


def layout_of(game: Game) -> Layout:
    assert isinstance(game, TabletopGame)
    return game.layout


_AS_PYTHON = "So the game runs as Python, thousands of times slower, and has no master bot."


def _sentence(problem: Untranslatable) -> str:
    return f"{problem.place}: {problem}.".replace("?.", "?")


def _refuse_mistakes(written: Manuscript, problems: Sequence[Untranslatable]) -> None:
    """If the game cannot be played, tell of all that was found, with what would only slow it."""
    if written.faults:
        problems = [each for each in problems if not isinstance(each, Consequence)]
    if written.faults or any(isinstance(each, RulesMistake) for each in problems):
        raise InputError(together([*written.faults, *map(_sentence, problems)]))


def _warn_about(translation: Translation, remarks: Sequence[str]) -> None:
    for text in (*translation.traits.remarks, *remarks):
        remark(text)
    if problems := translation.problems:
        remark(together(map(_sentence, problems)) + ("\n" if problems[1:] else " ") + _AS_PYTHON)


def _source_of(function: Callable[..., None]) -> dict[str, str]:
    file = Path(function.__code__.co_filename)
    return {str(file): read_text(file)} if file.is_file() else {}


def _version_of(written: Manuscript) -> str:
    """Hash the game, but not where its sheets lie, so that a folder that has been moved holds the same game."""
    sheets = Sheets(tuple(dataclasses.replace(sheet, path=Path()) for sheet in written.sheets.each))
    return Fingerprint(dataclasses.replace(written, sheets=sheets)).digest


def _compiled(game: TabletopGame, translation: Translation) -> TabletopGame | None:
    """Return the game with its translated rules in place of the author's Python, or None if there are none to play."""
    if not translation.rules or interpreted():
        return None
    assert game.generated
    return dataclasses.replace(
        game,
        set_up=translation.rules.set_up,
        play_into=translation.rules.play_into,
        compiles=True,
        generated=dataclasses.replace(game.generated, retrace=translation.rules.retrace),
        as_python=game,
    )


def assemble(written: Manuscript, sources: Mapping[str, str]) -> TabletopGame:
    """Translate and audit what the author has written, and return the game, compiled if it can be.

    `sources` has the text of the author's files.
    """
    assert written.fields is not None and written.turn
    teams, counts = written.teams or tuple(range(MAX_PLAYERS)), written.counts
    objective = Objective(written.teams, written.payout_unit, written.most_paid, can_be_shared=True)
    has_levers = not objective.is_cooperative
    # A head start in a game for payouts could be paid out itself, so there only the author's options move.
    has_head_starts, texts = has_levers and not objective.is_for_payouts, sources or _source_of(written.turn)
    added = head_starts(written.fields, written.options) if has_head_starts else {}
    options, figures = (*written.options, *added.values()), figures_in(texts, counts[-1])
    if has_head_starts and needs_extra_points(options, texts):
        options = (*options, EXTRA_POINTS)
    layout = Layout(written.fields, options, written.sheets, counts[-1], figures)
    as_python = AsPython(layout, written.set_up, written.turn)
    translation = translate(as_python, written.sheets.deck, written.misdeclared)
    _refuse_mistakes(written, translation.problems)
    wordings = Wordings(tuple(translation.traits.templates), frozenset(translation.texts))
    as_python = dataclasses.replace(as_python, wordings=wordings)
    boosts = {name: each.name for name, each in added.items()}
    settings = Settings(
        layout, teams, written.most_paid, boosts, translation.constants, translation.texts, translation.queries
    )
    defaults, version = {each.name: each.default for each in layout.options}, _version_of(written)

    def with_defaults(players: int, samples: Samples, state: Record) -> None:
        settings.write(state, {**defaults, "players": players}, written.sheets.deck, samples)

    boosted = {each.name: layout.by_name[name] for name, each in added.items()}
    set_up, play_into = as_python.functions()
    has_secrets = any(field.shape.sight != Sight.PUBLIC for field in layout.fields) or translation.traits.asks_secretly
    generated = Generated("tabletop", version, HEAD, settings.open_view)
    game = TabletopGame(
        name=written.name,
        title=written.title,
        player_counts=counts,
        default_players=written.usual_players,
        options=tuple(layout.options),
        decisions=(Decision("choose", np.dtype("i8"), "any question that the rules ask"),),
        endings={ending: ending.name.lower() for ending in Ending},
        winnerless=("drawn", "lost", "unfinished"),
        length_unit="turns",
        state_type=layout.state_type,
        row_type=row_recording(figures.count),
        recorded=figures.each,
        own_columns=figures.columns,
        check=None
        if translation.problems
        else partial(written.sheets.remark_on_idle_edits, translation.traits.columns_read),
        configure=Configurer(settings, as_python, {}),
        set_up=set_up,
        play_into=play_into,
        narrate=partial(events.narrate, layout, written.payout_unit),
        snapshot=partial(table.snapshot, layout),
        describe_choices=partial(prompts.describe_choices, layout),
        deck=written.sheets.deck_format() if written.sheets.deck else None,
        levers=[
            lever_of(each, boosted.get(each.name)) for each in layout.options if has_levers and isinstance(each, BySeat)
        ],
        cost=cost,
        seconds_per_turn=written.seconds_per_turn,
        forking=layout.forking,
        telling=Telling(
            Event.TURN,
            partial(table.standings, layout, written.payout_unit),
            partial(prompts.prompt, layout),
            has_secrets,
            partial(table.shared_fields, layout),
        ),
        objective=objective,
        generated=generated,
        compiles=False,
        layout=layout,
        surveys={},
        reads_turn=translation.traits.reads_turn,
    )
    key = digest([version, sources, written.turn.__code__.co_filename, code_version()])
    try:
        audited = audit(as_python, _compiled(game, translation), counts, with_defaults, key)
    except InputError as error:
        raise InputError(together([*faults_in(error), *map(_sentence, translation.problems)])) from None
    _warn_about(translation, audited.remarks)
    surveys = dict(zip(counts, audited.surveys, strict=True))
    reasons = figures.reasons(text for survey in surveys.values() for text in survey.reasons)
    configure, is_in_rounds = (
        Configurer(settings, as_python, surveys),
        all(each.is_in_rounds for each in surveys.values()),
    )
    game = dataclasses.replace(
        game, surveys=surveys, reasons=reasons, configure=configure, turn_is_a_round=is_in_rounds
    )
    if fault := audited.compiling_fault:
        remark(f"playtest {fault}. The fault is its own, and not in {written.title}. {_AS_PYTHON}")
        return game
    return _compiled(game, translation) or game
