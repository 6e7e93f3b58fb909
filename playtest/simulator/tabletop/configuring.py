"""Writing a game's layout, options and deck into a fresh state."""

import dataclasses
import functools
import threading
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.engine.job import digest
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record
from playtest.simulator.model.options import BySeat, by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.auditing.survey import Samples, Survey, sample_secrets
from playtest.simulator.tabletop.options import EXTRA_POINTS
from playtest.simulator.tabletop.running.codes import Sight, word
from playtest.simulator.tabletop.running.core import MAX_CARDS
from playtest.simulator.tabletop.running.dicts import ANY_KEY
from playtest.simulator.tabletop.running.lists import laid_out
from playtest.simulator.tabletop.running.observation import pile_bit
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.deck import Deck
from playtest.simulator.tabletop.writing.layout import Field, Layout, in_a_view
from playtest.simulator.tabletop.writing.vocabulary import Query, laid_out_vocabulary

_sampling = threading.Lock()


def _number(value: Any) -> float:
    return word(value) if isinstance(value, str) else value


def _laid(words: list[int], numbers: Sequence[int]) -> int:
    """Add a list to the words that will lie at the start of a game's lists, and return its handle."""
    handle = len(words)
    words.extend(laid_out(list(numbers), handle))
    return handle


def _counted_runs(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """Split numbers that are made of runs, each of which follows its own length."""
    start = 0
    while start < len(numbers):
        yield numbers[start + 1 : start + 1 + numbers[start]]
        start += 1 + numbers[start]


@dataclass(frozen=True, eq=False)
class Settings:
    """These are the parts of a game that no rules file changes."""

    layout: Layout
    teams: tuple[int, ...]
    """This holds each seat's team."""
    most_paid: int
    head_starts: Mapping[str, str]
    """This maps a field's name to the option that adds to it."""
    constants: Sequence[int]
    texts: Sequence[str]
    """These are the words that the rules name."""
    queries: Sequence[Query]
    """The rules ask these of a word's text, such as `startswith`."""

    def write(
        self, state: Record, values: Mapping[str, Any], deck: Deck, samples: Sequence[Sequence[int]] = ()
    ) -> None:
        settings, players, words = state.settings, values["players"], list(self.constants)
        settings.max_turns, settings.most_paid = values["max_turns"], self.most_paid
        settings.teams[:players], settings.team_count = self.teams[:players], len(set(self.teams[:players]))
        for option in self.layout.options:
            value, name = values[option.name], in_a_view(option.name)
            if isinstance(option, BySeat):
                state.visible.rules[name][:players] = by_seat(value, players)
            else:
                state.visible.rules[name] = _number(value)
        if EXTRA_POINTS in self.layout.options:
            settings.extra_points[:players] = by_seat(values[EXTRA_POINTS.name], players)
        for field in self.layout.numbers:
            self._describe(settings.fields[field.place], field)
            settings.fields[field.place].samples = _laid(words, samples[field.place] if samples else [])
        self._write_stores(state, words, samples[len(self.layout.numbers) : -1])
        figures = [(word(each.name), each.start, each.is_by_seat) for each in self.layout.figures.each]
        settings.figures[: len(figures)], settings.figure_count = figures or 0, len(figures)
        state.recorded_count = self.layout.figures.count
        names = list(dict.fromkeys(word(card.name) for card in deck))  # a study may add free copies of the rows
        settings.designs = _laid(words, [_laid(words, names), _laid(words, range(len(names))), ANY_KEY])
        held = [*values.values(), *(cell for card in deck for cell in (card.name, *card.cells))]
        texts = [*self.texts, *(each for each in held if isinstance(each, str))]
        vocabulary, settings.vocabulary = laid_out_vocabulary(texts, self.queries, len(words))
        words += vocabulary
        settings.sample_turns = _laid(words, samples[-1] if samples else [])
        settings.field_count, settings.constants = len(self.layout.numbers), len(words)
        state.lists[: len(words)] = words
        settings.history_shown_at = self.layout.offset("visible", self.layout.free_name("history"))
        settings.parts_shown_at = self.layout.offset("visible", self.layout.free_name("parts"))
        if self.layout.piles:
            self._write_cards(state, deck, players)

    def open_view(self, state: Record, names: Container[str]) -> None:
        """Have the view show what goes by these names. The seats' memories are kept only if that depends on them."""
        layout, shown = self.layout, state.settings.shown
        piles, stores = (
            [(place, field) for place, (field, _) in enumerate(each) if in_a_view(field.name) in names]
            for each in (layout.piles, layout.stores)
        )
        shown.piles, shown.stores = (sum(pile_bit(place) for place, _ in each) for each in (piles, stores))
        shown.history, shown.parts = layout.free_name("history") in names, layout.free_name("parts") in names
        shown.is_read, shown.copies, shown.possible = True, "copies" in names, "possible" in names
        has_unseen_cards = any(field.shape.sight != Sight.PUBLIC for _, field in piles)
        state.session.reads_observation |= bool(has_unseen_cards or stores or shown.history or shown.possible)

    def _describe(self, about: Record, field: Field) -> None:
        layout, shape = self.layout, field.shape
        about.start, about.initial = layout.start_of(field), field.initial
        about.rows = shape.width // (shape.columns or 1)
        for name in ("width", "per_seat", "sight", "holds", "sides", "columns"):
            about[name] = getattr(shape, name)
        if shape.sight == Sight.PRIVATE:
            about.shown_at = layout.offset("visible", field.name)
        if field.name in self.head_starts:
            about.head_starts = layout.offset("visible", "rules", self.head_starts[field.name])

    def _write_stores(self, state: Record, words: list[int], samples: Sequence[Sequence[int]]) -> None:
        laid = functools.partial(_laid, words)
        settings, stores = state.settings, self.layout.stores
        for place, (field, seat) in enumerate(stores):
            shape, collection, parts = settings.stores[place], field.collection, field.collection.parts
            shape.form, shape.owner, shape.sight = collection.form, -1 if seat is None else seat, field.shape.sight
            shape.key_has_parts, shape.value_has_parts = bool(collection.key.cls), bool(collection.value.cls)
            shape.key_width, shape.width = len(collection.key.parts), len(parts)
            shape.sorts[: len(parts)] = [part.holds for part in parts]
            shape.may_be_none[: len(parts)] = [part.may_be_none for part in parts]
            shape.initial = laid(field.initial_entries)
            shape.samples = laid([laid(each) for each in _counted_runs(samples[place] if samples else [])])
        settings.store_count = len(stores)
        settings.stores_shown_at = self.layout.offset("visible", stores[0][0].name) if stores else 0

    def _write_cards(self, state: Record, deck: Deck, players: int) -> None:
        piles, settings = self.layout.piles, state.settings
        state.pile_count, state.card_count = len(piles), self.layout.card_count(deck, players)
        if state.card_count > MAX_CARDS:
            raise InputError(
                f"{players} players need {state.card_count:,} cards, over the limit of {MAX_CARDS:,}: remove some."
            )
        state.piles["owner"][: len(piles)] = [-1 if seat is None else seat for _, seat in piles]
        state.piles["sight"][: len(piles)] = [field.shape.sight for field, _ in piles]
        settings.piles_shown_at = self.layout.offset("visible", piles[0][0].name)
        settings.kind_count = len(deck)
        starts = [(card.copies, self.layout.starting_pile(card)) for card in deck]
        settings.kinds[: len(deck)] = [(copies, pile.place, pile.shape.per_seat) for copies, pile in starts]
        faces = [tuple(map(_number, (card.name, *card.cells))) for card in deck]
        state.visible.cards[: len(deck)] = np.array(faces, state.visible.cards.dtype)


@dataclass(frozen=True, eq=False)
class Configurer:
    """This is a game's `configure`, which writes the rules into a state.

    An option or a card may shape a secret, so rules other than the default get their own samples of the secrets.
    """

    settings: Settings
    as_python: AsPython
    surveys: Mapping[int, Survey]
    _sampled: dict[str, Samples] = dataclasses.field(default_factory=dict)

    def _samples(self, rules: Rules) -> Samples:
        shapes = [field.shape for field in self.settings.layout.fields if not field.shape.is_pile]
        has_secrets = any(shape.sight != Sight.PUBLIC and not shape.sides for shape in shapes)
        if not (has_secrets and (rules.differences() or rules.deck_is_edited)):
            return self.surveys[rules.players].samples
        with _sampling:
            if (key := digest([rules.values, rules.deck])) not in self._sampled:
                write = functools.partial(self.settings.write, values=rules.values, deck=rules.deck)
                self._sampled[key] = sample_secrets(self.as_python, rules.players, write)
            return self._sampled[key]

    def __call__(self, state: Record, rules: Rules) -> None:
        self.settings.write(state, rules.values, rules.deck, self._samples(rules))
