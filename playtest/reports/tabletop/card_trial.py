"""What a designer's game declares about its cards, for the deck workshop."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from playtest.reports.measure.cards import CardTrial, DeckRoles, Hand, Original, StartingHands
from playtest.reports.tabletop import dealing, deck_survey, drafting, forbidding
from playtest.simulator.engine.job import Job
from playtest.simulator.files.sheets import read_sheet
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import layout_of
from playtest.simulator.tabletop.running.core import MAX_CARDS, MAX_GIFTS, MAX_HANDS, NONE
from playtest.simulator.tabletop.writing.deck import Columns

_NO_GIFT = (NONE, -1, False, 0)
_SLACK = 2.5
"""A designer's deck is mostly small, so that its best cards come up in every game and are bound to count for more."""


def _with_free_copies(rules: Rules, roles: DeckRoles) -> Rules:
    columns = layout_of(rules.game).columns.own
    free = [
        dataclasses.replace(
            card,
            copies=0,
            cells=tuple(
                0 if column.name == roles.price else cell for column, cell in zip(columns, card.cells, strict=True)
            ),
        )
        for card in rules.deck
    ]
    return dataclasses.replace(rules, deck=(*rules.deck, *free), home=rules.home or rules)


def _gifts(hand: Hand, rules: Rules, roles: DeckRoles, largest: int) -> list[tuple[int, int, bool, int]]:
    """List a hand's gifts. To take a card uses up a chance to take another, so a smaller hand lets as many go by."""
    rows = {card.id: row for row, card in enumerate(rules.deck) if card.copies}
    gifts = [(rows[card], roles.shops.get(card, -1), False, 0) for card in hand]
    if for_sale := next((card for card in roles.shops if card in rows), None):
        gifts += [(rows[for_sale], roles.shops[for_sale], True, 0)] * (
            largest - sum(card in roles.shops for card in hand)
        )
    return gifts + [_NO_GIFT] * (MAX_GIFTS - len(gifts))


def _giving(job: Job, roles: DeckRoles, hands: Sequence[Hand], largest: int) -> Job:
    """The bots take a free copy for the card that it stands for, so they have nothing to practise."""
    gifts = [gift for hand in hands for gift in _gifts(hand, job.rules, roles, largest)]
    return dataclasses.replace(
        job,
        rules=_with_free_copies(job.rules, roles),
        players=tuple(dataclasses.replace(player, practise=None) for player in job.players),
        critic=job.critic and dataclasses.replace(job.critic, practise=None),
        intervention={"hand_count": len(hands), "gifts": gifts + [_NO_GIFT] * (MAX_GIFTS * MAX_HANDS - len(gifts))},
    )


def _original(columns: Columns, tab: str, is_whole_deck: bool, path: Path, content: bytes | None = None) -> Original:
    sheet = read_sheet(path, columns.headings, content, tab=tab if path.suffix.lower() != ".csv" else "")
    again = partial(_original, columns, tab, is_whole_deck)
    return Original(sheet, columns.rows_on(sheet), columns.rows, again, is_whole_deck)


def _originals(rules: Rules) -> list[Original]:
    sources = layout_of(rules.game).sheets.sources(Path(rules.deck_file) if rules.deck_file else None)
    return [_original(columns, tab, len(sources) == 1, path) for path, tab, columns in sources]


CARD_TRIAL = CardTrial(
    forbidding.watcher_for,
    StartingHands(
        MAX_HANDS,
        _giving,
        "takes a free copy at the first chance instead of passing or, if it is dealt, gets one in place of a card",
        most_kinds=MAX_CARDS // 2,
    ),
    _originals,
    deck_survey.pricing,
    slack=_SLACK,
    survey=deck_survey.SURVEY,
    listener=dealing.listener_for,
    drafter=drafting.watcher_for,
    can_force=True,
)
