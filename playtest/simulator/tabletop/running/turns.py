"""The order of play. The set-up counts as a turn before the first, so that players can make choices in it."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive
from playtest.simulator.engine.trail import mark
from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import FAILED
from playtest.simulator.model.records import MAX_PLAYERS, UNDER_WAY
from playtest.simulator.tabletop.running.checks import as_seat, given
from playtest.simulator.tabletop.running.codes import Event
from playtest.simulator.tabletop.running.core import EVERYONE, NONE, core_of
from playtest.simulator.tabletop.running.endings import cut_short, end_if_too_few_are_left
from playtest.simulator.tabletop.running.lists import append, extent, item, length, new_list
from playtest.simulator.tabletop.running.look_ahead import Halt, stop_look_ahead
from playtest.simulator.tabletop.running.meddling import hand_out_gifts, reset_meddling
from playtest.simulator.tabletop.running.numbers import give_head_starts, reset_fields
from playtest.simulator.tabletop.running.piles import draw_to, reveal, show_shed_cards, unpack_cards
from playtest.simulator.tabletop.running.stores import reset_stores
from playtest.simulator.tabletop.running.swaps import check_swaps_are_whole

MOST_STEPS = 200_000
ENDLESS = "this loop never ends, or one turn takes too many steps"
MOST_DEPTH = 200
TOO_DEEP = f"a function calls itself more than {MOST_DEPTH} deep: check that it stops, or use a loop and a list"


@compiled
def reset(state: Record) -> None:
    core = core_of(state)
    view = core.visible
    view.seat = view.question = view.mover = view.turn = core.next_mover = core.mixes = core.airborne = core.shed = 0
    core.out = core.looking_ahead = core.halted = core.winners = core.real_choices = 0
    core.because = core.history_count = core.shuffles = core.next_stratum = core.stratum = 0
    core.ending, core.is_set_up, core.is_scored = UNDER_WAY, False, False
    core.is_observed = bool(core.session.reads_observation or core.session.events)
    for seat in range(MAX_PLAYERS):
        core.scores[seat] = core.fell_at[seat] = core.picks[seat] = 0
        core.payoffs[seat] = 0
    core.recorded[: core.recorded_count] = NONE
    reset_meddling(core)
    reset_fields(core)
    reset_stores(core)
    unpack_cards(core)


@inlined
def _next_in_play(core: Record, seat: int) -> int:
    """Return this seat if it is still in, or else the first after it that is."""
    seat = 0 if seat == core.session.players else seat
    while core.out >> seat & 1:
        seat = (seat + 1) % core.session.players
    return seat


@inlined
def begin_turn(core: Record) -> bool:
    """Begin the next turn or the set-up, and return True. At the session's turn limit, only return False."""
    session, view = core.session, core.visible
    if core.is_set_up and view.turn >= session.turn_limit:
        return False
    if core.meddling.is_on and core.is_set_up:
        hand_out_gifts(core)
    mark(session)
    core.lists_used, core.steps, core.asks = core.settings.constants, 0, 0
    core.history_before_turn, core.shuffles_before_turn = core.history_count, core.shuffles
    core.unsure_which = core.unsure_where = core.swap_targets = core.swap_sources = 0
    core.live_indexes = 0
    core.wording, core.open_stores, core.is_dealt_afresh, core.depth = NONE, 0, False, 0
    # Keyed by turn, so that two rule sets go on sharing their luck after they part.
    core.luck.counter = derive(luck(session, Luck.DICE), view.turn + core.is_set_up)
    if core.is_set_up:
        if view.turn == core.settings.max_turns:
            cut_short(core)
        view.turn += 1
        view.seat = view.mover
        core.next_mover = view.mover + 1
        log(session, Event.TURN, view.mover, view.turn, 0)
    else:
        log(session, Event.START, 0, 0, 0)
    return True


@inlined
def end_turn(core: Record) -> None:
    check_swaps_are_whole(core)
    if core.out:
        end_if_too_few_are_left(core)
    if core.airborne:
        raise RuleError("a card that was drawn is now lost: add it to a pile before the turn ends")
    if core.shed:
        show_shed_cards(core)
    if not core.is_set_up:
        give_head_starts(core)
        core.is_set_up = True
    core.visible.mover = _next_in_play(core, core.next_mover)
    stop_look_ahead(core, Halt.TURN_OVER)


@inlined
def team_number(core: Record, seat: int) -> int:
    return int(core.settings.teams[as_seat(core, seat)])


@inlined
def goes_next(core: Record, seat: int) -> None:
    core.next_mover = as_seat(core, seat)


@inlined
def tick(core: Record, steps: int) -> None:
    """Count steps towards the limit for one turn. A step is once round a loop."""
    core.steps += steps
    if core.steps > MOST_STEPS:
        raise PastALimit(ENDLESS)


@inlined
def go_deeper(core: Record) -> None:
    """Count a call that a function makes of itself."""
    tick(core, 1)
    core.depth += 1
    if core.depth > MOST_DEPTH:
        raise PastALimit(TOO_DEEP)


@inlined
def come_back(core: Record, result: int) -> int:
    """Return the result of such a call. If it raised, as it does when the game ends, so does this."""
    if result == FAILED:
        raise ValueError
    core.depth -= 1
    return result


@compiled
def _seats_from(core: Record, first: int, rivals_only: bool) -> int:
    """List the seats that are still in, or only the rivals of `first`, in the order of play from `first`."""
    players, teams, handle = core.session.players, core.settings.teams, new_list(core, core.session.players)
    for step in range(players):
        seat = (as_seat(core, first) + step) % players
        if not core.out >> seat & 1 and not (rivals_only and teams[seat] == teams[first]):
            append(core, handle, seat)
    return handle


@inlined
def rivals(core: Record, seat: int) -> int:
    return _seats_from(core, seat, True)


@inlined
def starting_with(core: Record, seat: int) -> int:
    return _seats_from(core, seat, False)


@compiled
def deal(core: Record, pile: int, first_hand: int, counts: int) -> None:
    """Deal cards one at a time round the table. `counts` lists one count for everyone, or one for each seat."""
    players, is_by_seat = core.session.players, length(core, counts) > 1
    if is_by_seat and length(core, counts) != players:
        raise RuleError("deal needs one number, or one for each seat")
    dealt, wanted = 0, True
    while wanted:
        wanted = False
        for seat in range(players):
            if dealt < given(item(core, counts, seat * is_by_seat)) and not core.out >> seat & 1:
                wanted |= draw_to(core, pile, first_hand + seat, 1) > 0
        dealt += 1


@compiled
def reveal_all(core: Record, tokens: int, seat: int) -> None:
    """Show a list of cards to a seat, or to everyone if the seat is NONE."""
    for token in core.lists[extent(core, tokens)]:
        reveal(core, token, EVERYONE if seat == NONE else 1 << as_seat(core, seat))
