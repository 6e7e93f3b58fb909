"""What is promised to people: a Monkey fix that independent runs confirm, and a log's verdicts. Logs are simulated."""

import tempfile
from pathlib import Path

import numpy as np
from common import run_summary

from playtest import reports
from playtest.reports.playing.likeness import Outcomes, likeness
from playtest.reports.playing.logs import LoggedGame
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import load_player

GAMES, LOGS = 300_000, 1000


def fix() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rules = (Path(folder) / "fix.toml").as_posix()
        found = run_summary(f"monkey -p 2,3 --seed 1 --out '{rules}'", "balance")
        print(f"{found['sentence']} ({found['verdict']})")
        for players in (2, 3):
            for strategy in ("master", "casual"):
                asked = {"players": players, "strategies": strategy, "games": GAMES, "seed": 1000}
                today, fixed = (reports.play("monkey", rules=each, **asked) for each in (None, rules))
                seats = ", ".join(f"{100 * (fixed['winner'] == seat).sum() / GAMES:.1f}" for seat in range(players))
                before, after = (100 * (games["turns"] == 1).mean() for games in (today, fixed))
                print(
                    f"{players} {strategy}: seats {seats}; first-play wins {after:.2f}, today {before:.2f}", flush=True
                )


def rejected(game: str, strategy: str, players: int, games: int, planted: float, runner: Runner) -> float:
    """A `planted` share of each log's games is given to the first seat."""
    rules = load_rules(game, players=players)
    seats, bots = (None,) * players, (load_player(rules.game, strategy),) * players
    job, luck = Job(rules, bots, 1), np.random.default_rng(1)
    tallies = {seats: Outcomes(job, 1).task.reduce([play_rows(job, 20_000, runner)], [job])}
    rows = play_rows(Job(rules, bots, 2), games * LOGS, runner)
    winners = np.where(luck.random(len(rows)) < planted, 0, rows["winner"] % (players + 1))
    entries = [
        LoggedGame(seats, winner, length)
        for winner, length in zip(winners.tolist(), rows["length"].tolist(), strict=True)
    ]
    logs = (likeness(entries[at * games : (at + 1) * games], tallies, rules.game, at) for at in range(LOGS))
    return float(np.mean([any(row.differs for row in log) for log in logs]))


def logs() -> None:
    own = [("monkey", "master", 2, 20, 0.0), ("monkey", "casual", 3, 200, 0.0), ("tokyo", "casual", 4, 30, 0.0)]
    with Runner() as runner:
        for case in (*own, ("monkey", "casual", 2, 20, 0.22), ("monkey", "casual", 2, 400, 0.22)):
            print(
                "{} {}, {} players, {} games, {:.0%} planted:".format(*case), f"{rejected(*case, runner):.1%} rejected"
            )


if __name__ == "__main__":
    fix()
    logs()
