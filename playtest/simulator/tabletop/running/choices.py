"""Asking the players, and rolling a die."""

from playtest.simulator.engine.decisions import ask
from playtest.simulator.engine.log import log
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.tabletop.running.chance import chance_below
from playtest.simulator.tabletop.running.checks import seat_in_play
from playtest.simulator.tabletop.running.codes import Event, Sort
from playtest.simulator.tabletop.running.core import EVERYONE, MAX_CHOICES, NONE
from playtest.simulator.tabletop.running.endings import cut_short
from playtest.simulator.tabletop.running.history import add_to_history
from playtest.simulator.tabletop.running.lists import append, delete, extended, extent, find, item, length, new_list
from playtest.simulator.tabletop.running.look_ahead import Halt, is_looking_ahead, stop_at_a_question, stop_look_ahead
from playtest.simulator.tabletop.running.meddling import forced_choice, is_barred, substitute_choice
from playtest.simulator.tabletop.running.observation import hide_waiting_picks, learn, pick_in_secret
from playtest.simulator.tabletop.running.parts import code_of, log_wording, part_at, part_count, whole_of
from playtest.simulator.tabletop.running.swaps import check_swaps_are_whole
from playtest.simulator.tabletop.running.view import fill_view

MOST_ASKS = 1000
"""A game is cut short if one turn asks more questions than this, since a bot may repeat a free action for ever."""
DETAIL_BITS = 8
"""A CHOICE's detail is the question, and then two parts of this many bits: the answer's sort, and who saw it."""
_TOO_MANY = f"a player can be offered at most {MAX_CHOICES:,} choices at once: ask in two steps"


@inlined
def _remember(core: Record, seat: int, question: int, answer: int, sort: int, seen: int) -> None:
    if core.is_observed:
        add_to_history(core, seat, question, answer, sort, seen)


@inlined
def _make_known(core: Record, seat: int, question: int, answer: int, sort: int, secret: bool) -> tuple[int, int]:
    """Add an answer to what the seats know. Return it as it is told, and a mask of those who saw it."""
    seen, told = 1 << seat if secret else EVERYONE, answer
    core.unsure_where |= ~seen
    if sort == Sort.CARD and answer != NONE:
        seen, told = seen & core.cards[answer].seen & core.cards[answer].known, core.cards[answer].kind
    core.unsure_which |= ~seen
    _remember(core, seat, question, answer, sort, seen)
    return told, seen


@inlined
def say(core: Record, words: int) -> None:
    log_wording(core, words)
    log(core.session, Event.SAYING, 0, words, 0)


@inlined
def _log_choice(core: Record, seat: int, question: int, told: int, sort: int, seen: int) -> None:
    log_wording(core, question)
    log(core.session, Event.CHOICE, seat, told, (question << DETAIL_BITS | sort) << DETAIL_BITS | seen)


@compiled
def _announce_parts(core: Record, seat: int, question: int, parts: int, secret: bool) -> None:
    """Each part is remembered as an answer of its own, so a card in a tuple is as secret as a card alone."""
    seen_whole = 1 << seat if secret else EVERYONE
    for index in range(part_count(core, parts)):
        sort, value = part_at(core, parts, index)
        told, seen = _make_known(core, seat, question, value, sort, secret)
        log(core.session, Event.PART, seat, told, sort)
        seen_whole &= seen
    _log_choice(core, seat, question, code_of(core, parts), Sort.NUMBER, seen_whole)


@inlined
def _announce(core: Record, seat: int, question: int, answer: int, sort: int, secret: bool) -> None:
    if sort == Sort.PARTS and answer != NONE:
        _announce_parts(core, seat, question, answer, secret)
    else:
        told, seen = _make_known(core, seat, question, answer, sort, secret)
        _log_choice(core, seat, question, told, sort, seen)


@inlined
def pose(core: Record, wording: int) -> int:
    """Keep the parts of an f-string for the question that is about to be asked, and return that question."""
    core.wording = wording
    return item(core, wording, 1)


@compiled
def _cards_among(core: Record, options: int) -> int:
    """List the cards that are parts of any of the options."""
    cards = new_list(core, 0)
    for parts in core.lists[extent(core, options)]:
        for index in range(part_count(core, parts)):
            sort, value = part_at(core, parts, index)
            if sort == Sort.CARD:
                append(core, cards, value)
    return cards


@compiled
def _codes_of(core: Record, options: int) -> int:
    codes = new_list(core, length(core, options))
    for parts in core.lists[extent(core, options)]:
        append(core, codes, code_of(core, parts))
    return codes


@compiled
def _offer_cards(core: Record, seat: int, tokens: int) -> None:
    for token in core.lists[extent(core, tokens)]:
        if token == NONE or is_looking_ahead(core):
            continue
        if not core.cards[token].seen >> seat & 1:
            raise RuleError(
                "the player is offered a card that they cannot see, which would leak it:"
                " reveal it to them first, or take the pile's random_card()"
            )
        if not core.cards[token].known >> seat & 1:  # it was shown to them, and they have lost track of it since
            learn(core, token, 1 << seat, 0, 0)


@inlined
def _keep_secret(core: Record, seat: int, options: int, sort: int) -> None:
    if core.is_observed and (sort == Sort.CARD or sort == Sort.PARTS):
        pick_in_secret(core, options if sort == Sort.CARD else _cards_among(core, options), ~(1 << seat))


@inlined
def _ask(core: Record) -> int:
    """Put what is on offer to the seat's bot, and return its pick."""
    seat = core.visible.seat
    stop_at_a_question(core)
    if core.settings.shown.is_read:
        fill_view(core)
    log(core.session, Event.QUESTION, seat, core.offered_count, 0)
    pick = ask(core.session, core.visible, 0, core.choices, core.offered_count)
    log(core.session, Event.ANSWER, seat, pick, 0)
    return pick


@compiled
def _picked_out(core: Record, values: int, positions: int) -> int:
    """List the values at some positions. A position past the end, which stands for a pass, adds none."""
    picked = new_list(core, length(core, positions))
    for position in core.lists[extent(core, positions)]:
        if position < length(core, values):
            append(core, picked, item(core, values, position))
    return picked


@rarely
def _overruled(core: Record, pick: int) -> int:
    """Return the pick that stands in a game that a study meddles with.

    A seat that wants a barred option is asked again without it. So until then the game is the same as one with no bar.
    """
    if is_looking_ahead(core):
        return pick
    forced = forced_choice(core)
    if forced != NONE:
        return forced
    if not is_barred(core, pick):
        return pick
    if substitute_choice(core) != NONE:
        return substitute_choice(core)
    allowed = new_list(core, core.offered_count)
    for choice in range(core.offered_count):
        if not is_barred(core, choice):
            append(core, allowed, choice)
    if length(core, allowed) < 2:
        return item(core, allowed, 0) if length(core, allowed) else pick
    core.offered, core.offered_count = _picked_out(core, core.offered, allowed), length(core, allowed)
    if core.offered_parts != NONE:
        core.offered_parts = _picked_out(core, core.offered_parts, allowed)
    return item(core, allowed, _ask(core))


@inlined
def _pick(core: Record, seat: int, question: int, options: int, sort: int, may_pass: bool) -> int:
    """Ask a seat to pick, and return the position among the options, or the one just past them for a pass."""
    count, view = length(core, options) + may_pass, core.visible
    check_swaps_are_whole(core)
    if count == 0:
        raise RuleError("there is nothing to choose from: test for that first, or add may_pass=True")
    if count > MAX_CHOICES:
        raise RuleError(_TOO_MANY)
    if core.is_observed:
        hide_waiting_picks(core, seat)
    if sort == Sort.CARD or sort == Sort.PARTS:
        _offer_cards(core, seat, options if sort == Sort.CARD else _cards_among(core, options))
    if count == 1:
        return 0
    core.offered_parts = NONE
    if sort == Sort.PARTS:
        core.offered_parts, options, sort = options, _codes_of(core, options), Sort.NUMBER.value
    view.seat, view.question, core.offered, core.offered_sort = seat, question, options, sort
    core.offered_count = count
    core.asks += 1
    core.real_choices += core.asks == 1 and core.is_set_up
    if core.asks > MOST_ASKS:
        cut_short(core)
    pick = _ask(core)
    return _overruled(core, pick) if core.meddling.is_on else pick


@inlined
def _option(core: Record, options: int, pick: int) -> int:
    return item(core, options, pick) if pick < length(core, options) else NONE


@inlined
def _as_given(core: Record, answer: int, sort: int) -> int:
    """Return an answer as the rules offered it."""
    return whole_of(core, answer) if sort == Sort.PARTS and answer != NONE else answer


@inlined
def _answer(core: Record, seat: int, question: int, options: int, sort: int, may_pass: bool, secret: bool) -> int:
    answer = _option(core, options, _pick(core, seat_in_play(core, seat), question, options, sort, may_pass))
    if secret:
        _keep_secret(core, seat, options, sort)
    _announce(core, seat, question, answer, sort, secret)
    return answer


@inlined
def choose(
    core: Record, seat: int, question: int, options: int, sort: int, are_unseen: bool, may_pass: bool, secret: bool
) -> int:
    """Return the option that a seat picks, or NONE. A pick among dice that `are_unseen` by others is always secret."""
    return _as_given(core, _answer(core, seat, question, options, sort, may_pass, secret or are_unseen), sort)


@compiled
def choose_some(
    core: Record, seat: int, question: int, options: int, sort: int, are_unseen: bool, most: int, secret: bool
) -> int:
    """Let a player pick options one at a time, until they pass or can take no more, and return the list of picks."""
    left, chosen = extended(core, options, options, 0), new_list(core, length(core, options))
    while length(core, left) and (most == NONE or length(core, chosen) < most):
        answer = _answer(core, seat, question, left, sort, True, secret or are_unseen)
        if answer == NONE:
            break
        delete(core, left, find(core, left, answer))
        append(core, chosen, _as_given(core, answer, sort))
    return chosen


@inlined
def _remember_own_pick(core: Record, seat: int, question: int, answer: int, sort: int) -> None:
    if sort != Sort.PARTS or answer == NONE:
        _remember(core, seat, question, answer, sort, 1 << seat)
        return
    for index in range(part_count(core, answer)):
        part_sort, value = part_at(core, answer, index)
        _remember(core, seat, question, value, part_sort, 1 << seat)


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
            _keep_secret(core, seat, options, sort)
            _remember_own_pick(core, seat, question, _option(core, options, core.picks[seat]), sort)
    stop_look_ahead(core, Halt.UNSEEN)
    answers = new_list(core, players)
    for seat in range(players):
        options, answer = item(core, menus, seat), NONE
        if not core.out >> seat & 1:
            answer = _option(core, options, core.picks[seat] % (length(core, options) + may_pass))
            _announce(core, seat, question, answer, sort, False)
        append(core, answers, _as_given(core, answer, sort))
    return answers


@inlined
def roll(core: Record, sides: int) -> int:
    if sides < 1:
        raise RuleError("a die needs at least one side")
    stop_look_ahead(core, Halt.CHANCE)
    face = 1 + chance_below(core, sides)
    _remember(core, core.visible.mover, 0, face, Sort.NUMBER, EVERYONE)
    log(core.session, Event.ROLL, core.visible.mover, face, sides)
    return face
