"""Set-up, the phases of a turn, whose turn comes next, and who wins."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import Luck, luck, note_leader, write_result
from playtest.simulator.engine.trail import mark
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import clear, copy_record, count_bits, lowest_bit
from playtest.simulator.model.records import NOBODY, UNDER_WAY
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.conditions import has_rule
from playtest.simulator.tokyo.damage import settle_blows, take_poison
from playtest.simulator.tokyo.dice import roll_dice
from playtest.simulator.tokyo.faces import key_dice
from playtest.simulator.tokyo.kept_cards import add_to_discards, forget_powers
from playtest.simulator.tokyo.market import fill_market, forget_top_card, gather_deck, may_shop, open_market, shop_once
from playtest.simulator.tokyo.new_cards import hand_out_start_cards, move_mimics
from playtest.simulator.tokyo.powers import first_after, tokyo_has_room
from playtest.simulator.tokyo.reactions import PLAINLY, react
from playtest.simulator.tokyo.resolve import resolve_dice
from playtest.simulator.tokyo.resources import enter_tokyo, occupant, reward_for_tokyo
from playtest.simulator.tokyo.state import MAX_AMOUNT, NO_CARD, Cause, Ending, Enter, Event, Place
from playtest.simulator.tokyo.triggers import ENDING_A_TURN, leaves_market, turn_ends, turn_starts


@inlined
def _set_up_monster(state: Record, seat: int) -> None:
    view, gift = state.visible, state.intervention
    rules, monster = view.rules, view.monsters[seat]
    gifted = int(gift.energy + gift.points + gift.damage > 0 and seat == state.session.game % rules.players)
    if monster.cards:
        forget_powers(view, monster)
    monster.max_hearts = rules.hearts
    monster.hearts = max(1, rules.hearts - rules.start_damage[seat] - gift.damage * gifted)
    monster.points = rules.start_points[seat] + gift.points * gifted
    monster.energy = min(rules.start_energy[seat] + gift.energy * gifted, view.bank)
    view.bank -= monster.energy
    monster.place = Place.OUTSIDE
    monster.poison = monster.shrink = monster.turns = 0
    monster.saved_smashes = monster.saved_dice = monster.saved_rerolls = 0
    monster.shuns = NO_CARD


@rarely
def _pick_start_cards(state: Record) -> None:
    """Pick this game's start cards from a study's hands. The game is then just as `start_cards` would make it."""
    rules, first = state.visible.rules, 2 * (state.session.game % state.intervention.hand_count)
    rules.start_card_count = 0
    for card in state.intervention.hands[first : first + 2]:
        rules.given[rules.start_card_count].seat, rules.given[rules.start_card_count].card = 0, card
        rules.start_card_count += card != NO_CARD


@compiled
def set_up(state: Record) -> None:
    view = state.visible
    view.bank = view.rules.energy_bank
    for seat in range(view.rules.players):
        _set_up_monster(state, seat)
    view.alive = (1 << view.rules.players) - 1
    view.active = view.turn = view.in_tokyo = view.hit = 0
    clear(state.ledger)
    clear(state.feats)
    state.regular_seat = state.dice_penalty = state.owed_count = state.real_choices = 0
    state.shopping = False
    state.winner = NOBODY
    state.ending = UNDER_WAY
    state.dice_key = luck(state.session, Luck.DICE)
    if view.rules.cards:
        if state.intervention.hand_count:
            _pick_start_cards(state)
        gather_deck(state)
        fill_market(state)


@inlined
def _active_lives(view: Record) -> bool:
    return view.alive >> view.active & 1 == 1


@inlined
def _start(state: Record) -> None:
    view = state.visible
    seat = int(view.active)
    monster = view.monsters[seat]
    clear(state.this_turn)
    view.winged = 0
    view.turn += 1
    monster.turns += 1
    key_dice(state, seat, monster.turns)
    log(state.session, Event.TURN, seat, view.turn, 0)
    if view.rules.start_card_count and view.turn == 1:
        hand_out_start_cards(state)
        state.this_turn.damage_dealt = 0
    state.this_turn.points_before = monster.points
    turn_starts(state, seat, monster)
    holds_tokyo = int(monster.place != Place.OUTSIDE)
    state.ledger.turns_in_tokyo[seat] += holds_tokyo
    reward_for_tokyo(state, seat, holds_tokyo, view.rules.hold_points, Cause.HOLDING)
    if has_rule(monster, When.TURN_START):
        react(state, seat, When.TURN_START, PLAINLY)
        settle_blows(state)
    if monster.powers[Effect.MIMIC]:
        move_mimics(state, seat)


@inlined
def _enter(state: Record) -> None:
    view = state.visible
    allowed = view.rules.enter == Enter.ALWAYS or state.this_turn.smashes > 0
    if tokyo_has_room(view) and allowed and view.monsters[view.active].place == Place.OUTSIDE and _active_lives(view):
        enter_tokyo(state, int(view.active), Place.CITY if occupant(view, Place.CITY) == NOBODY else Place.BAY)
        react(state, int(view.active), When.ENTER, PLAINLY)
        settle_blows(state)


@inlined
def _play_up_to_market(state: Record) -> bool:
    """Play a turn as far as the market, and return whether the market opens."""
    _start(state)
    if _active_lives(state.visible):
        roll_dice(state)
        resolve_dice(state)
        _enter(state)
    if state.visible.rules.cards and may_shop(state):
        open_market(state)
        state.shopping = True
        return True
    return False


@inlined
def _end(state: Record) -> None:
    view = state.visible
    seat = int(view.active)
    monster = view.monsters[seat]
    if monster.effects & ENDING_A_TURN | has_rule(monster, When.TURN_END):
        leaves_market(state, seat, monster)
        react(state, seat, When.TURN_END, PLAINLY)
        settle_blows(state)
        turn_ends(state, seat, monster)
    if monster.poison:
        take_poison(state, seat)
    for index in range(state.this_turn.spent_cards):
        add_to_discards(view, state.spent[index])
    state.real_choices += state.this_turn.had_choice


@inlined
def _top_scorer(view: Record) -> int:
    """Return the living monster with most points. Of several, take the first clockwise from the active one."""
    seat = best = first_after(int(view.alive), int(view.active) - 1)
    for _ in range(count_bits(view.alive) - 1):
        seat = first_after(int(view.alive), seat)
        best = seat if view.monsters[seat].points > view.monsters[best].points else best
    return best


@rarely
def _declare_result(state: Record) -> None:
    view = state.visible
    goal = view.rules.points_to_win
    if view.alive == 0:
        state.ending = Ending.NO_SURVIVOR
        return
    active_has_it = _active_lives(view) and view.monsters[view.active].points >= goal
    best = int(view.active) if active_has_it else _top_scorer(view)
    if view.monsters[best].points >= goal:
        state.winner, state.ending = best, Ending.POINTS
    elif count_bits(view.alive) == 1:
        state.winner, state.ending = lowest_bit(view.alive), Ending.ELIMINATION
    elif view.turn >= view.rules.max_turns:
        state.ending = Ending.UNFINISHED


@inlined
def _check_for_winner(state: Record) -> None:
    view = state.visible
    most_points = 0
    for seat in range(view.rules.players):
        most_points = max(most_points, view.monsters[seat].points)
    if most_points >= view.rules.points_to_win or count_bits(view.alive) < 2 or view.turn >= view.rules.max_turns:
        _declare_result(state)


@rarely
def _note_top_scorer(state: Record) -> None:
    view = state.visible
    best = leader = _top_scorer(view)
    for seat in range(view.rules.players):
        if seat != best and view.alive >> seat & 1 and view.monsters[seat].points == view.monsters[best].points:
            leader = NOBODY
    note_leader(state.session, view.turn, leader)


@rarely
def _note_feats(state: Record) -> None:
    view, feats, turn = state.visible, state.feats, state.this_turn
    feats.in_a_row = 1 + feats.in_a_row * (feats.last_seat == view.active)
    feats.last_seat = view.active
    scored = view.monsters[view.active].points - turn.points_before
    amounts = scored, turn.damage_dealt, turn.purchases, int(feats.in_a_row)  # in the order of `Feat`
    for feat in range(len(amounts)):
        if amounts[feat] > feats.most[feat]:
            feats.most[feat], feats.turn[feat] = min(amounts[feat], MAX_AMOUNT), view.turn


@rarely
def _take_owed_turn(state: Record) -> bool:
    while state.owed_count:
        seat = int(state.owed[0])
        state.owed_count -= 1
        for index in range(state.owed_count):
            state.owed[index] = state.owed[index + 1]
        if state.visible.alive >> seat & 1:
            state.visible.active = seat
            return True
    return False


@inlined
def _pass_the_dice(state: Record) -> None:
    """Freeze Time turns come first, then Frenzy turns, and then the normal order resumes."""
    view = state.visible
    state.dice_penalty = state.this_turn.froze_time if _active_lives(view) else 0
    if state.dice_penalty or (state.owed_count and _take_owed_turn(state)):
        return
    view.active = state.regular_seat = first_after(int(view.alive), int(state.regular_seat))


@inlined
def _end_turn(state: Record) -> None:
    _end(state)
    _check_for_winner(state)
    if state.session.following:
        _note_feats(state)
        if state.ending == UNDER_WAY:
            _note_top_scorer(state)
    if state.ending == UNDER_WAY:
        _pass_the_dice(state)


@compiled
def play_on(state: Record) -> None:
    """Play on to the end or the turn limit. A game can be taken up at the start of a turn, or before any purchase."""
    session, shopping = state.session, bool(state.shopping)
    while shopping or (state.ending == UNDER_WAY and state.visible.turn < session.turn_limit):
        if not shopping:
            mark(session)
            shopping = _play_up_to_market(state)
        while shopping:
            mark(session)
            state.shopping = shopping = may_shop(state) and shop_once(state)
        _end_turn(state)


@compiled
def redeal(state: Record, luck_stream: Record) -> None:
    """Replace the luck to come. The deck is kept in no order, so new streams shuffle it."""
    state.dice_key = luck(state.session, Luck.DICE)
    state.scripted_turns = min(state.scripted_turns, state.visible.turn)
    if state.visible.top_card == NO_CARD:
        forget_top_card(state)


@compiled
def play_into(state: Record, row: Record) -> None:
    view, ledger = state.visible, state.ledger
    play_on(state)
    if state.ending != UNDER_WAY:
        log(state.session, Event.END, state.winner, state.ending, 0)
    write_result(state.session, row, state.winner, state.ending, view.turn)
    row.real_choices = state.real_choices
    copy_record(row.feats, state.feats)
    for seat in range(view.rules.players):
        monster = view.monsters[seat]
        row.hearts[seat] = monster.hearts
        row.points[seat] = monster.points
        row.energy_left[seat] = monster.energy
        row.energy_earned[seat] = ledger.energy_earned[seat]
        row.energy_spent[seat] = ledger.energy_spent[seat]
        row.energy_lost[seat] = ledger.energy_lost[seat]
        row.sweeps[seat] = ledger.sweeps[seat]
        row.cards_bought[seat] = ledger.cards_bought[seat]
        row.turns_in_tokyo[seat] = ledger.turns_in_tokyo[seat]
        row.eliminated_turn[seat] = ledger.eliminated_turn[seat]
