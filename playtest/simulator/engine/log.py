"""The events of a game, which are kept only for a replay, and told only to a judge."""

from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import array_at, call
from playtest.simulator.model.records import EVENT


@rarely
def _append_event(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    judge = session.judge
    if judge.entry and call(judge.entry, (judge.state, judge.workspace, kind, seat, amount, detail)):
        raise ValueError("the judge failed")
    if session.event_count < session.event_capacity:
        event = array_at(session.events, EVENT, session.event_capacity)[session.event_count]
        event.kind = kind
        event.seat = seat
        event.amount = amount
        event.detail = detail
    session.event_count += 1


@inlined
def log(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    if session.events:
        _append_event(session, kind, seat, amount, detail)
