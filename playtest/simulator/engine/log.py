"""The events of a game, which are told only to a critic or a recording."""

from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import call


@rarely
def _tell(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    critic = session.critic
    if call(critic.entry, (critic.state, critic.workspace, kind, seat, amount, detail)):
        raise ValueError("the critic failed")
    session.event_count += 1


@inlined
def log(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    if session.events:
        _tell(session, kind, seat, amount, detail)
