"""One game, told move by move, by the same engine that plays the batches."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.engine.recording import Recording
from playtest.simulator.engine.session import begin
from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import TomlFile, read_toml
from playtest.simulator.files.user_code import faults_located
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.model.rules import Rules

_SMALL_DECK = 30


@dataclass(frozen=True)
class Replay:
    events: list[dict[str, Any]]
    winner: int | None
    ending: str
    """This is the name of one of the game's endings, or "stopped" if the game was cut short by `turns`."""
    length: int
    state: dict[str, Any]
    strategies: list[str]
    standings: list[str]
    """If the game has a `Telling`, this has a line for each seat at the end."""
    winners: list[int]
    table: list[str]
    """These lines say what the seats share at the end."""
    cards: dict[str, str]
    """If the events name cards without their text, this has that text by name."""


def card_texts(rules: Rules, names: Collection[str]) -> dict[str, str]:
    texts = {
        card.name: rules.game.deck.card_text(card) for card in rules.deck if rules.game.deck and card.name in names
    }
    return {name: text for name, text in texts.items() if text}


def _cards_to_explain(rules: Rules, events: list[dict[str, Any]]) -> set[str]:
    """Name the whole of a small deck, and of a large one the cards that moved."""
    briefly_told = [event for event in events if "brief" in event]
    if briefly_told and len(rules.deck) <= _SMALL_DECK:
        return {card.name for card in rules.deck if card.copies}
    return {name for event in briefly_told for name in event.get("cards", ())}


def set_position(engine: Engine, game_number: int, position: TomlFile) -> None:
    """Set a game up in Python, and let the position overwrite it."""
    game = engine.game
    if game.load_position is None:
        raise InputError(f"{game.title} cannot start from a written position.")
    begin(engine.state.session, game_number)
    with faults_located(lambda: "while setting up the position"):
        game.set_up(engine.state)
        game.load_position(engine.state, engine.job.rules, position)
    engine.state.session.prepared = True


def read_position(game: Game, path: Path) -> TomlFile:
    return read_toml(path, game.name)


def players_in(game: Game, position: TomlFile) -> int | None:
    """Return the number of players that the position lists, or None unless the game is for that many."""
    seats = position.data.get(game.position_seats)
    return len(seats) if isinstance(seats, list) and len(seats) in game.player_counts else None


def replay(
    job: Job,
    game_number: int = 0,
    position: TomlFile | None = None,
    turns: int | None = None,
    appraiser: Player | None = None,
) -> Replay:
    game, recording = job.rules.game, Recording(job, appraiser)
    recording.engine.state.session.turn_limit = NO_TURN_LIMIT if turns is None else turns
    if position:
        set_position(recording.engine, game_number, position)
    row = recording.play(game_number)
    with faults_located(lambda: "while telling the game"):
        state = game.snapshot(recording.engine.state, job.rules)
    events = recording.events()
    return Replay(
        events=events,
        winner=int(row["winner"]) if row["winner"] >= 0 else None,
        ending=game.endings.get(int(row["ending"]), "stopped"),
        length=int(row["length"]),
        state=state,
        strategies=[job.players[entrant].name for entrant in job.orders[row["seating"]]],
        standings=recording.standings(),
        winners=game.winners_in(row),
        table=recording.table(),
        cards=card_texts(job.rules, _cards_to_explain(job.rules, events)),
    )
