"""A replay as steps that a person can follow, in the terminal or in a page."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from playtest.reports.findings.prose import listed
from playtest.simulator.engine.replay import Replay
from playtest.simulator.model.briefs import Brief, abridged
from playtest.simulator.model.declaration import ordinal

Step = dict[str, Any]
"""A step holds the `lines` of a turn or round, and the `standings`, the `table` and any `chances` as it began."""

_EVENTS_A_STEP = 8  # for a game that marks no turns
_TABLE = "table"


def lines_of(events: Sequence[dict[str, Any]], viewer: int | None = None, *, in_full: bool = False) -> list[str]:
    """Tell some events as a seat saw them, or with nothing hidden. Those with a brief are told together."""
    lines: list[str] = []
    for has_briefs, run in itertools.groupby(events, lambda event: "brief" in event and not in_full):
        whole, vague = ("brief", "brief_to_others") if has_briefs else ("text", "to_others")
        told = [each[whole] if viewer in (None, each.get("seat")) else each.get(vague, each[whole]) for each in run]
        lines += abridged([Brief(**each) for each in told if each]) if has_briefs else list(filter(None, told))
    return lines


def _last_heading(replay: Replay) -> str:
    if replay.ending == "stopped":
        return "The replay stops here, before the end of the game"
    if not replay.winners:
        return "At the end: nobody has won"
    winners = listed([ordinal(seat) for seat in replay.winners])
    return f"At the end: the {winners} {'players have' if replay.winners[1:] else 'player has'} won"


def steps_of(replay: Replay, *, in_full: bool = False) -> list[Step]:
    is_marked = any("standings" in event for event in replay.events)
    runs: list[list[dict[str, Any]]] = []
    for index, event in enumerate(replay.events):
        if not runs or ("standings" in event if is_marked else index % _EVENTS_A_STEP == 0):
            runs.append([])
        runs[-1].append(event)
    steps = []
    for run in runs:
        heading = ["The set-up"] if "brief" in run[0] else []
        as_it_began = {name: run[0].get(name, []) for name in ("standings", "chances", _TABLE)}
        steps.append({"lines": [*heading, *lines_of(run, in_full=in_full)], **as_it_began})
    if replay.standings or replay.table:
        heading = [_last_heading(replay)]
        steps.append({"lines": heading, "standings": replay.standings, "chances": [], _TABLE: replay.table})
    return steps


def standing_lines(
    standings: Sequence[str], chances: Sequence[float] = (), you: int | None = None, table: Sequence[str] = ()
) -> list[str]:
    names = [f"{ordinal(seat)} (you)" if seat == you else ordinal(seat) for seat in range(len(standings))]
    if chances:
        names = [f"{name:{max(map(len, names))}} {chance:4.0%}" for name, chance in zip(names, chances, strict=True)]
    names += [_TABLE if index == 0 else "" for index in range(len(table))]
    width = max(map(len, names), default=0)
    return [f"  | {name:{width}}  {text}" for name, text in zip(names, [*standings, *table], strict=True)]


def card_lines(texts: Mapping[str, str]) -> list[str]:
    return [f"  {name}: {text}" for name, text in texts.items()]


def story_lines(replay: Replay, *, in_full: bool = False) -> list[str]:
    lines = ["The cards", *card_lines(replay.cards)] if replay.cards else []
    for step in steps_of(replay, in_full=in_full):
        heading, *rest = step["lines"]
        lines += [heading, *standing_lines(step["standings"], step["chances"], table=step[_TABLE]), *rest]
    return lines
