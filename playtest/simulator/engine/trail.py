"""The trail of a game that can be forked: a copy of its state at the last mark, and the answers given since.

A trail listens in by taking the place of every bot's functions, so a game without one pays only a test at each mark.
"""

from playtest.simulator.engine.decisions import hear
from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import Entry, Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.native import address_of, array_at, call, copy_bytes, copy_record, record_at
from playtest.simulator.model.records import BOT, MAX_DECISIONS, MAX_PLAYERS, SESSION

MAX_ANSWERS = 1 << 18

SPAN = record_type(start="i8", length="i8", counter="i8", item_size="i8", head="i8")
"""A span is a run of a state's bytes to copy.

If it has an `item_size`, it holds `head` bytes and then an array, and the number of items in use is at the offset
`counter`.
"""

TRAIL = record_type(
    **dict.fromkeys(("state", "session", "row"), "i8"),  # addresses in the game that it follows
    **dict.fromkeys(("kernel", "dealer", "watcher"), "i8"),  # addresses of entries, or 0
    **dict.fromkeys(("branch", "imagined"), "i8"),  # addresses of its forks' trails, or 0
    marked="i8",  # address of the state as at the last mark, or 0 if this game has no forks
    spans="i8",
    span_count="i8",
    notes="i8",  # where the watcher's notes for game 0 would be
    note_size="i8",
    bots=(record_type(mistakes="f8", entries=("i8", MAX_DECISIONS)), MAX_PLAYERS),  # what it took the place of
    given="i8",  # answers since the mark
    scripted="i8",  # a fork takes this many from `answers`
    rehearsed="i8",  # and still asks the bots for this many of them, so that they end up as they were
    redeal_at="i8",  # after this many, the hidden zones are dealt afresh
    luck="i8",  # address of the stream for that
    luck_before=STREAM,  # as that stream then was, since this game's own forks must repeat the deal
    repeat_at="i8",  # after this many, a fork repeats the deal of the game that it came from
    repeat_luck=STREAM,
    answers=("i8", MAX_ANSWERS),
)
_COUNTER = record_type(count="i8")


@compiled
def copy_state(target: int, source: int, trail: Record) -> None:
    """Copy the spans that a trail lists. What lay beyond a counted array's end is overwritten too."""
    for span in array_at(trail.spans, SPAN, trail.span_count):
        length = span.length
        if span.item_size:
            new, old = record_at(source + span.counter, _COUNTER), record_at(target + span.counter, _COUNTER)
            length = min(length, span.head + max(new.count, old.count) * span.item_size)
        copy_bytes(target + span.start, source + span.start, length)


@rarely
def _restart(trail: Record) -> None:
    if trail.given:  # otherwise this may be where a fork begins, with its script ahead
        trail.given = trail.scripted = trail.rehearsed = trail.redeal_at = trail.repeat_at = 0
    if trail.marked:
        copy_state(trail.marked, trail.state, trail)


@inlined
def mark(session: Record) -> None:
    """Call this where `play_into` could take the game up from its state alone, as at the start of a turn."""
    if session.trail:
        _restart(record_at(session.trail, TRAIL))


@inlined
def append(trail: Record, position: int, answer: int) -> int:
    if position == MAX_ANSWERS:
        raise OverflowError("too many decisions between two marks")
    trail.answers[position] = answer
    return position + 1


@inlined
def deal(trail: Record, luck: int) -> None:
    if call(trail.dealer, (trail.state, luck)):
        raise ValueError("the hidden zones could not be dealt afresh")


@compiled
def _listen(view: int, choices: int, count: int, bot: Record, decision: int, answers: int) -> int:
    trail = record_at(bot.trail, TRAIL)
    is_asked = not trail.rehearsed <= trail.given < trail.scripted
    answer = hear(bot, trail.bots[bot.entrant], view, choices, count, decision, answers) if is_asked else 0
    if trail.given < trail.scripted:
        answer = trail.answers[trail.given]
    elif trail.watcher and 0 <= answer < answers:
        note = trail.notes + record_at(trail.session, SESSION).game * trail.note_size
        answer = call(trail.watcher, (trail.state, note, decision, answer, count))
    trail.given = append(trail, trail.given, answer)
    if trail.given == trail.repeat_at:
        deal(trail, address_of(trail.repeat_luck))
    if trail.given == trail.redeal_at:
        copy_record(trail.luck_before, record_at(trail.luck, STREAM))
        deal(trail, trail.luck)
    return answer


LISTENER = Entry(_listen, int, int, int, BOT, int, int)
