"""A replay as steps that a person can follow, in the terminal or in a page."""

from collections.abc import Sequence
from typing import Any

from playtest.simulator.engine.replay import Replay
from playtest.simulator.model.declaration import ordinal

Step = dict[str, Any]
"""A step holds the `lines` of a turn or round, and the `standings` and any `chances` as it began."""

_EVENTS_A_STEP = 8  # for a game that marks no turns


def steps_of(replay: Replay) -> list[Step]:
    marked = any("standings" in event for event in replay.events)
    steps: list[Step] = []
    for index, event in enumerate(replay.events):
        if not steps or ("standings" in event if marked else index % _EVENTS_A_STEP == 0):
            steps.append({"lines": [], "standings": event.get("standings", []), "chances": event.get("chances", [])})
        steps[-1]["lines"].append(event["text"])
    if replay.standings:
        heading = "Where the telling stops" if replay.ending == "stopped" else "At the end"
        steps.append({"lines": [heading], "standings": replay.standings, "chances": []})
    return steps


def standing_lines(standings: Sequence[str], chances: Sequence[float] = (), you: int | None = None) -> list[str]:
    names = [f"{ordinal(seat)} (you)" if seat == you else ordinal(seat) for seat in range(len(standings))]
    width, odds = max(map(len, names), default=0), [f" {chance:4.0%}" for chance in chances] or [""] * len(names)
    return [f"  | {name:{width}}{chance}  {text}" for name, chance, text in zip(names, odds, standings, strict=True)]


def story_lines(replay: Replay) -> list[str]:
    return [
        line
        for step in steps_of(replay)
        for line in (step["lines"][0], *standing_lines(step["standings"], step["chances"]), *step["lines"][1:])
    ]
