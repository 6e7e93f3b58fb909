"""The master: one pass over its seat's observation scores every option, and a choice is drawn from those scores.

Where it looks ahead, it also plays each option on for as long as its seat can foresee. The value of that afterstate
adds to the option's score.
"""

from typing import Any

from playtest.simulator.engine.forks import force, imagine, plays_on
from playtest.simulator.engine.streams import random_below, random_fraction
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.lanes import store, zeros_like
from playtest.simulator.jit.native import record_at, wrapping_add, wrapping_multiply
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import CORE, NONE, core_behind
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.look_ahead import Halt
from playtest.simulator.tabletop.running.parts import part_at, part_count, parts_of_choice
from playtest.simulator.tabletop.writing.deck import MAX_COLUMNS
from playtest.strategies.generic.choices import consider, no_favourite
from playtest.strategies.generic.maths import exp
from playtest.strategies.tabletop import format_one
from playtest.strategies.tabletop.features import note_observation, note_secrets, part_key
from playtest.strategies.tabletop.keys import Topic, answer_key, key, pile_key, seats_on
from playtest.strategies.tabletop.network import begin_list, forward, note, score, sigmoid
from playtest.strategies.tabletop.stored_features import marks_on
from playtest.strategies.tabletop.workspace import EXPERIENCE, SPACE, has_room_for_a_step, network_for

_FAULT = 1000.0  # far above any payoff, so that the real game meets the fault and reports it
_LOWEST_SCORE = -30.0  # against the best, so that no chance is 0


@inlined
def _read(network: Record, space: Record, layers: Record) -> None:
    features = space.observer.features
    layers.first, layers.last = features.first, features.used
    forward(network, features, space.sums, layers, space.units)
    space.positions += 1
    space.features_read += features.used - features.first


@compiled
def observe(game: Record, network: Record, space: Record, me: int, is_asked: bool, layers: Record) -> None:
    """Work out the network's hidden layers from what a seat knows."""
    begin_list(space.observer.features)
    note_observation(game, space.observer, me, is_asked)
    if network.has_format_one and not is_asked:
        format_one.note_game(game, space.format_one, me, space.observer.features)
    store(space.sums, zeros_like(space.sums))
    _read(network, space, layers)


@inlined
def _finish_output(network: Record, space: Record, layers: Record, output: Record) -> float:
    output.first, output.last = space.outputs.first, space.outputs.used
    return score(network, space.outputs, layers, output)


@inlined
def _predict(network: Record, space: Record, layers: Record, name: int, output: Record) -> float:
    begin_list(space.outputs)
    note(space.outputs, name, 1.0)
    return _finish_output(network, space, layers, output)


@inlined
def critics_layers(space: Record, step: Record) -> Record:
    return step.complete if space.observer.names.has_secrets else step.observed


@compiled
def criticise(game: Record, network: Record, space: Record, step: Record) -> None:
    """Fill in each seat's expected payoff, as judged with every secret. This must follow `observe` for the step."""
    me = game.visible.seat
    if space.observer.names.has_secrets:
        begin_list(space.observer.features)
        note(space.observer.features, key(Topic.SECRET, 0, 0), 1.0)
        note_secrets(game, space.observer, me)
        _read(network, space, step.complete)
    for seat in range(game.session.players):
        name = key(Topic.PAYOFF, game.session.players, seats_on(game, me, seat))
        value = step.values[seat]
        value.value = 0.5 + 0.5 * _predict(network, space, critics_layers(space, step), name, value)


@compiled
def _look_ahead(network: Record, space: Record, step: Record, choice: int, bot: Record) -> float:
    """Return the value of a choice's afterstate, and leave in the step how the network came to it."""
    fork, value = imagine(bot), step.afterstate_value
    game = record_at(fork.state, CORE)
    game.looking_ahead, value.first, value.last = 1 << step.seat, 0, 0
    force(fork, choice)
    space.forks += 1
    if not plays_on(fork, NO_TURN_LIMIT):
        return _FAULT
    if game.ending:
        return float(game.payoffs[step.seat])
    observe(game, network, space, step.seat, False, step.afterstate)
    name = key(Topic.AFTERSTATE, 0 if game.halted == Halt.TURN_OVER else 1, 0)
    value.value = sigmoid(_predict(network, space, step.afterstate, name, value))
    return float(value.value)


@inlined
def _offered(game: Record, choice: int) -> int:
    return item(game, game.offered, choice) if choice < length(game, game.offered) else NONE


@compiled
def _marks(game: Record, names: Record, choice: int) -> int:
    """Return a key for the counters on a choice's cards, or 0 if they have none."""
    me, option, parts, marks = game.visible.seat, _offered(game, choice), parts_of_choice(game, choice), 0
    if game.offered_sort == Sort.CARD and option != NONE:
        marks = marks_on(game, names, me, option)
    for index in range(0 if parts == NONE else part_count(game, parts)):
        sort, value = part_at(game, parts, index)
        if sort == Sort.CARD and value != NONE:
            marks = wrapping_add(marks, wrapping_multiply(marks_on(game, names, me, value), 2 * index + 1))
    return marks


@inlined
def _identity(game: Record, names: Record, choice: int) -> int:
    """Return a key that is equal for choices that cannot be told apart, such as two copies of a card in a hand."""
    marks = _marks(game, names, choice) if game.settings.store_count else 0
    unmarked = _unmarked_identity(game, names, choice)
    return key(Topic.MARK, unmarked, marks) if marks else unmarked


@inlined
def _unmarked_identity(game: Record, names: Record, choice: int) -> int:
    me, option, parts = game.visible.seat, _offered(game, choice), parts_of_choice(game, choice)
    if parts != NONE:
        identity = key(Topic.OPTION, game.visible.question, 0)
        for index in range(part_count(game, parts)):
            identity = key(Topic.OPTION, identity, part_key(game, names, me, parts, index))
        return identity
    if game.offered_sort != Sort.CARD or option == NONE:
        return key(Topic.OPTION, game.visible.question, answer_key(game, names, me, game.offered_sort, option))
    card = game.cards[option]
    return key(
        Topic.OPTION, wrapping_add(game.visible.question, pile_key(game, names, me, card.pile)), names.cards[card.kind]
    )


@inlined
def _lies_face_up(game: Record, choice: int) -> bool:
    """Say whether a choice is a card whose place may matter, as it does in a market's row."""
    option = _offered(game, choice)
    if game.offered_sort != Sort.CARD or option == NONE or game.cards[option].pile < 0:
        return False
    return bool(game.piles[game.cards[option].pile].sight == Sight.PUBLIC)


@inlined
def _position_of(options: Any, count: int, identity: int) -> int:
    position = 0
    while position < count and options[position].identity != identity:
        position += 1
    return position


@compiled
def _list_options(game: Record, names: Record, options: Any) -> int:
    """List the choices that differ, and return their number."""
    count = 0
    for choice in range(game.offered_count):
        identity = _identity(game, names, choice)
        while _position_of(options, count, identity) < count and _lies_face_up(game, choice):
            identity = key(Topic.OPTION, identity, 0)
        if _position_of(options, count, identity) == count:
            options[count].identity, options[count].choice = identity, choice
            count += 1
    return count


@compiled
def _score_option(game: Record, network: Record, space: Record, step: Record, option: Record) -> None:
    """Give an option the policy's score. A card's columns and a tuple's parts count too, so like ones share."""
    outputs, offered = space.outputs, _offered(game, option.choice)
    begin_list(outputs)
    note(outputs, option.identity, 1.0)
    if game.offered_sort == Sort.CARD and offered != NONE:
        cells = space.observer.names.cells[game.cards[offered].kind]
        for cell in cells.keys[: cells.count]:
            note(outputs, key(Topic.OPTION, game.visible.question, cell), 1.0 / cells.count)
    marks = _marks(game, space.observer.names, option.choice) if game.settings.store_count else 0
    if marks:
        note(outputs, _unmarked_identity(game, space.observer.names, option.choice), 1.0)
        note(outputs, key(Topic.MARK, game.visible.question, marks), 1.0)
    parts = parts_of_choice(game, option.choice)
    for index in range(0 if parts == NONE else min(part_count(game, parts), MAX_COLUMNS)):  # there is room for no more
        note(outputs, part_key(game, space.observer.names, step.seat, parts, index), 1.0)
    option.output.value = _finish_output(network, space, step.observed, option.output)


@compiled
def _add_look_ahead(network: Record, space: Record, step: Record, options: Any, bot: Record) -> None:
    features, outputs = space.observer.features.used, space.outputs.used
    for option in options:
        option.afterstate = _look_ahead(network, space, step, option.choice, bot)
        option.output.value += network.look_ahead * option.afterstate
        space.observer.features.used, space.outputs.used = features, outputs


@compiled
def _set_chances(options: Any) -> None:
    """Give each option its chance, by the softmax of their scores."""
    best, whole = options[0].output.value, 0.0
    for option in options:
        best = max(best, option.output.value)
    for option in options:
        option.chance = exp(max(option.output.value - best, _LOWEST_SCORE))
        whole += option.chance
    for option in options:
        option.chance /= whole


@inlined
def option_at(options: Any, quantile: float) -> int:
    """Return the position of the option within whose chance a number from 0 to 1 falls."""
    position = 0
    while position < len(options) - 1 and quantile >= options[position].chance:
        quantile -= options[position].chance
        position += 1
    return position


@inlined
def _best(options: Any, bot: Record) -> int:
    favourite = no_favourite()
    for position in range(len(options)):
        favourite = consider(bot, favourite, position, options[position].output.value)
    return favourite[0]


@compiled
def _weigh(game: Record, network: Record, space: Record, step: Record, room: Any, bot: Record) -> None:
    """List the options in `room`, each with its score and its chance."""
    step.seat, step.option_count = game.visible.seat, _list_options(game, space.observer.names, room)
    options = room[: step.option_count]
    observe(game, network, space, step.seat, True, step.observed)
    if space.experience:
        criticise(game, network, space, step)
    for option in options:
        _score_option(game, network, space, step, option)
    if network.look_ahead:
        _add_look_ahead(network, space, step, options, bot)
    _set_chances(options)


@inlined
def _choose_and_remember(game: Record, network: Record, space: Record, bot: Record) -> int:
    experience, features, outputs = record_at(space.experience, EXPERIENCE), space.observer.features, space.outputs
    step, has_room, lists = (
        experience.steps[space.step_count],
        has_room_for_a_step(space),
        (features.used, outputs.used),
    )
    step.first_option = space.option_count
    _weigh(game, network, space, step, experience.options[step.first_option :], bot)
    options = experience.options[step.first_option : step.first_option + step.option_count]
    step.is_exploring = random_fraction(bot) < space.exploration
    step.taken = random_below(bot, len(options)) if step.is_exploring else option_at(options, random_fraction(bot))
    step.afterstate_value.last = step.afterstate_value.first
    if network.look_ahead:
        _look_ahead(network, space, step, options[step.taken].choice, bot)
    if has_room:
        space.step_count += 1
        space.option_count += step.option_count
    else:
        features.used, outputs.used = lists
    return int(options[step.taken].choice)


@compiled
def master(view: Record, choices: Any, bot: Record) -> int:
    game, space = core_behind(view), record_at(bot.workspace, SPACE)
    network = network_for(game, space)
    if space.experience:
        return _choose_and_remember(game, network, space, bot)
    space.observer.features.used = space.outputs.used = 0
    _weigh(game, network, space, space.scratch, space.options, bot)
    options = space.options[: space.scratch.option_count]
    space.has_drawn, space.option_count = not network.takes_best, len(options)
    return int(options[_best(options, bot) if network.takes_best else option_at(options, random_fraction(bot))].choice)
