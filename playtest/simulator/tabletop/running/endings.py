"""The ways in which a game ends, and what each seat then has to show for it."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import write_result
from playtest.simulator.engine.streams import random_below
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.model.records import MAX_PLAYERS, NOBODY
from playtest.simulator.tabletop.running.arithmetic import checked
from playtest.simulator.tabletop.running.checks import as_seat, given, seat_in_play
from playtest.simulator.tabletop.running.codes import Ending, Event
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.look_ahead import Stop
from playtest.simulator.tabletop.running.parts import log_wording


@rarely
def _end(core: Record, ending: int, teams: int, because: int) -> None:
    """End the game, given a mask of the teams that win. To a bot, a draw is worth the same as a win that all share."""
    settings = core.settings
    sharing = (1 << settings.team_count) - 1 if ending == Ending.DRAWN else teams
    for seat in range(core.session.players):
        core.winners |= (teams >> settings.teams[seat] & 1) << seat
        if settings.most_paid:
            core.payoffs[seat] = 0.5 + core.scores[seat] / (2 * settings.most_paid)
        elif sharing >> settings.teams[seat] & 1:
            core.payoffs[seat] = 1 / count_bits(sharing)
    core.ending = Ending.SHARED if count_bits(teams) > 1 else ending
    core.because = because
    log_wording(core, because)
    log(core.session, Event.END, 0, core.ending, because << MAX_PLAYERS | core.winners)
    raise Stop


@compiled
def cut_short(core: Record) -> None:
    _end(core, Ending.UNFINISHED, 0, 0)


@inlined
def _refuse_payouts(core: Record) -> None:
    if core.settings.most_paid:
        raise RuleError("this game is played for payouts, so end it with finish(s, amounts)")


@compiled
def win(core: Record, seat: int, because: int) -> None:
    _refuse_payouts(core)
    if seat == NONE and core.settings.team_count > 1:
        raise RuleError("say which seat wins, as in win(s, me)")
    _end(core, Ending.WON, 1 << core.settings.teams[0 if seat == NONE else seat_in_play(core, seat)], because)


@compiled
def lose(core: Record, because: int) -> None:
    _refuse_payouts(core)
    _end(core, Ending.LOST, 0, because)


@compiled
def tie(core: Record, because: int) -> None:
    if core.settings.team_count == 1:
        raise RuleError("a co-operative game has no draw: end it with win(s) or lose(s)")
    _end(core, Ending.DRAWN, 0, because)


@inlined
def _teams_left(core: Record) -> int:
    teams = 0
    for seat in range(core.session.players):
        teams |= int(not core.out >> seat & 1) << core.settings.teams[seat]
    return teams


@inlined
def _score(core: Record, scores: int, has_tie_breaks: bool, seat: int, level: int) -> int:
    own = item(core, scores, seat)
    score = given(item(core, given(own), level) if has_tie_breaks else own)
    return score if level else checked(score + core.settings.extra_points[seat])


@compiled
def _leaders(core: Record, scores: int, has_tie_breaks: bool, level: int, among: int) -> int:
    """Return a mask of the teams, among those in another mask, with the highest total in one part of the scores."""
    best, teams = NONE, 0
    for team in range(core.settings.team_count):
        total = 0
        for seat in range(core.session.players):
            if core.settings.teams[seat] == team:
                total = checked(total + _score(core, scores, has_tie_breaks, seat, level))
        if among >> team & 1 and total >= best:
            best, teams = total, 1 << team | (teams if total == best else 0)
    return teams


@compiled
def finish(core: Record, scores: int, has_tie_breaks: bool, because: int) -> None:
    """End the game on these scores. Of the teams that have someone left, the one with the highest total wins.

    With tie-breaks each seat's score is a list, whose later parts count only between teams that are level so far.
    """
    players, settings = core.session.players, core.settings
    if settings.team_count == 1:
        raise RuleError("in a co-operative game nobody outscores another: end it with win(s) or lose(s)")
    if length(core, scores) != players:
        raise RuleError("finish needs one score for each seat")
    levels = length(core, given(item(core, scores, 0))) if has_tie_breaks else 1
    for seat in range(players):
        if has_tie_breaks and not 0 < length(core, given(item(core, scores, seat))) == levels:
            raise RuleError("finish needs the same number of tie-breaks for each seat")
        core.scores[seat] = _score(core, scores, has_tie_breaks, seat, 0)
        if settings.most_paid and abs(core.scores[seat]) > settings.most_paid:
            raise RuleError("a seat wins or loses more here than most_paid allows: raise that")
        for level in range(levels if core.session.events else 0):
            log(core.session, Event.SCORE, seat, _score(core, scores, has_tie_breaks, seat, level), 0)
    teams = on_points = _leaders(core, scores, has_tie_breaks, 0, _teams_left(core))
    for level in range(1, levels):
        teams = _leaders(core, scores, has_tie_breaks, level, teams)
    core.is_scored = teams == on_points
    _end(core, Ending.WON if teams else Ending.LOST, teams, because)


@compiled
def knock_out(core: Record, seat: int) -> None:
    """Put a seat out. The game goes on to the end of the turn, since others may fall in the same blow."""
    if core.out >> as_seat(core, seat) & 1:
        return
    core.out |= 1 << seat
    core.fell_at[seat] = max(core.visible.turn, 1)
    log(core.session, Event.OUT, seat, 0, 0)


@compiled
def end_if_too_few_are_left(core: Record) -> None:
    teams = _teams_left(core)
    if not teams:
        lose(core, 0)
    if count_bits(teams) == 1 and core.settings.team_count > 1 and not core.settings.most_paid:
        _end(core, Ending.LAST_ONE_LEFT, teams, 0)


@inlined
def _any_of(core: Record, seats: int) -> int:
    for _ in range(random_below(core.luck, count_bits(seats))):
        seats &= seats - 1
    return lowest_bit(seats)


@compiled
def write_row(core: Record, row: Record) -> None:
    """Write the game's result into its row.

    Those who win together draw lots for the row's one `winner`. Studies go by the payoffs, and not by the lot.
    """
    winner = _any_of(core, core.winners) if core.winners else NOBODY
    write_result(core.session, row, winner, core.ending, core.visible.turn)
    row.real_choices, row.recorded.because = core.real_choices, core.because
    for index in range(core.recorded_count):
        row.recorded.numbers[index] = core.recorded[index]
    for seat in range(core.session.players):
        row.eliminated_turn[seat], row.score[seat] = core.fell_at[seat], core.scores[seat]
        row.won[seat], row.seat_payoffs[seat] = core.winners >> seat & 1, core.payoffs[seat]
