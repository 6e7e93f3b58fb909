"""The events of a game, which are told only to a judge or a recording."""

from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import call


@rarely
def _tell(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    judge = session.judge
    if call(judge.entry, (judge.state, judge.workspace, kind, seat, amount, detail)):
        raise ValueError("the judge failed")
    session.event_count += 1


@inlined
def log(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    if session.events:
        _tell(session, kind, seat, amount, detail)
