"""Asking the players, and rolling a die."""

from playtest.simulator.engine.decisions import ask
from playtest.simulator.engine.log import log
from playtest.simulator.engine.streams import random_below
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running.checks import seat_in_play
from playtest.simulator.tabletop.running.codes import Event, Sort
from playtest.simulator.tabletop.running.core import EVERYONE, MAX_CHOICES, MAX_RECENT, NONE
from playtest.simulator.tabletop.running.endings import cut_short
from playtest.simulator.tabletop.running.lists import append, extended, extent, item, length, new_list, without
from playtest.simulator.tabletop.running.look_ahead import Halt, is_looking_ahead, stop_look_ahead
from playtest.simulator.tabletop.running.piles import lose_track
from playtest.simulator.tabletop.running.secrets import fill_view

MOST_ASKS = 1000
"""A game is cut short if one turn asks more questions than this, since a bot may repeat a free action for ever."""
DETAIL_BITS = 8
"""A CHOICE's detail is the question, and then two parts of this many bits: the answer's sort, and who saw it."""
_TOO_MANY = f"a player can be offered at most {MAX_CHOICES} choices at once: ask in two steps"


@inlined
def _remember(core: Record, question: int, answer: int, sort: int, seat: int, seen: int) -> None:
    if core.session.trail:  # only a bot that forks reads these
        entry = core.recent[core.recent_count % MAX_RECENT]
        entry.question, entry.answer, entry.holds, entry.seat, entry.seen = question, answer, sort, seat, seen
        core.recent_count += 1


@inlined
def _announce(core: Record, seat: int, question: int, answer: int, sort: int, secret: bool) -> None:
    seen, told = 1 << seat if secret else EVERYONE, answer
    if sort == Sort.CARD and answer != NONE:
        seen, told = seen & core.cards[answer].seen, core.cards[answer].kind
    _remember(core, question, answer, sort, seat, seen)
    log(core.session, Event.CHOICE, seat, told, (question << DETAIL_BITS | sort) << DETAIL_BITS | seen)


@compiled
def _offer_cards(core: Record, seat: int, tokens: int) -> None:
    for token in core.lists[extent(core, tokens)]:
        if token != NONE and not core.cards[token].mix and core.cards[token].seen != EVERYONE:
            lose_track(core, tokens)
        if token != NONE and not core.cards[token].seen >> seat & 1 and not is_looking_ahead(core):
            raise RuleError(
                "the player is offered a card that they cannot see, which would leak it:"
                " reveal it to them first, or take the pile's random_card()"
            )


@inlined
def _pick(core: Record, seat: int, question: int, options: int, sort: int, may_pass: bool) -> int:
    """Ask a seat to pick, and return the position among the options, or the one just past them for a pass."""
    count, view = length(core, options) + may_pass, core.visible
    if count == 0:
        raise RuleError("there is nothing to choose from: test for that first, or add may_pass=True")
    if count > MAX_CHOICES:
        raise RuleError(_TOO_MANY)
    if sort == Sort.CARD:
        _offer_cards(core, seat, options)
    if count == 1:
        return 0
    view.seat, view.question, core.offered, core.offered_sort = seat, question, options, sort
    stop_look_ahead(core, Halt.QUESTION)
    core.asks += 1
    core.real_choices += core.asks == 1 and core.is_set_up
    if core.asks > MOST_ASKS:
        cut_short(core)
    if core.session.users_bots:
        fill_view(core, count)
    return ask(core.session, view, 0, core.choices, count)


@inlined
def _option(core: Record, options: int, pick: int) -> int:
    return item(core, options, pick) if pick < length(core, options) else NONE


@inlined
def choose(core: Record, seat: int, question: int, options: int, sort: int, may_pass: bool, secret: bool) -> int:
    answer = _option(core, options, _pick(core, seat_in_play(core, seat), question, options, sort, may_pass))
    _announce(core, seat, question, answer, sort, secret)
    return answer


@compiled
def choose_some(core: Record, seat: int, question: int, options: int, sort: int, most: int, secret: bool) -> int:
    """Let a player pick options one at a time, until they pass or can take no more, and return the list of picks."""
    left, chosen = extended(core, options, options, 0), new_list(core, length(core, options))
    while length(core, left) and (most == NONE or length(core, chosen) < most):
        answer = choose(core, seat, question, left, sort, True, secret)
        if answer == NONE:
            break
        without(core, left, answer)
        append(core, chosen, answer)
    return chosen


@compiled
def choose_together(core: Record, question: int, menus: int, sort: int, may_pass: bool) -> int:
    """Ask every seat in secret, given a list of options for each, and return the list of answers.

    The picks wait in the state, where a fresh deal can replace them.
    """
    players = core.session.players
    if length(core, menus) != players:
        raise RuleError("choose_together needs one list for everyone, or a list for each seat")
    for seat in range(players):
        if not core.out >> seat & 1:
            options = item(core, menus, seat)
            core.picks[seat] = _pick(core, seat, question, options, sort, may_pass)
            _remember(core, question, _option(core, options, core.picks[seat]), sort, seat, 1 << seat)
    stop_look_ahead(core, Halt.UNSEEN)
    answers = new_list(core, players)
    for seat in range(players):
        options, answer = item(core, menus, seat), NONE
        if not core.out >> seat & 1:
            answer = _option(core, options, core.picks[seat] % (length(core, options) + may_pass))
            _announce(core, seat, question, answer, sort, False)
        append(core, answers, answer)
    return answers


@inlined
def roll(core: Record, sides: int) -> int:
    if sides < 1:
        raise RuleError("a die needs at least one side")
    stop_look_ahead(core, Halt.CHANCE)
    face = 1 + random_below(core.luck, sides)
    _remember(core, 0, face, Sort.NUMBER, core.visible.mover, EVERYONE)
    log(core.session, Event.ROLL, core.visible.mover, face, sides)
    return face
