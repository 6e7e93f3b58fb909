"""How far the counted work of a game and its bots is from their real time, on one thread. 1 is exact.

python benchmarks/work.py                     the example games
python benchmarks/work.py GAME.py+BOT.py ...  others, each with any bots of your own
"""

import sys
import time
import warnings
from pathlib import Path

from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import learned_trainer, load_player

EXAMPLES = [*sorted(map(str, (Path(__file__).parents[1] / "examples" / "tabletop").glob("*.py"))), "pig"]
SECONDS = 0.3


def timed(job):
    """The seconds for a game, and its average length."""
    engine, games, length = Engine(job), 0, 0
    engine.play(0, engine.new_rows(1))
    started = time.process_time()
    while time.process_time() < started + SECONDS:
        rows = engine.play(games, engine.new_rows(max(games, 1)))
        games, length = games + len(rows), length + int(rows["length"].sum())
    return (time.process_time() - started) / games, length / games


def players_of(rules, own):
    """The master is untrained, which makes its choices no quicker."""
    game, trainer = rules.game, learned_trainer(rules.game)
    yield from with_counted_speeds([load_player(game, name) for name in ("random", "search", *own)], rules)
    yield trainer.playing(trainer.untrained(1))


def main():
    warnings.simplefilter("ignore")
    for game, *own in (each.split("+") for each in sys.argv[1:] or EXAMPLES):
        rules, cells, lengths = load_rules(game), [], []
        for player in players_of(rules, own):
            job = Job(rules, (player,) * rules.players, 1)
            seconds, length = timed(job)
            lengths.append(length)
            if player.is_learned:  # knowing nothing, it may drag a game out far longer than any real bot
                seconds *= lengths[0] / length
            cells.append(f"{Path(player.name).stem} {seconds / nominal_seconds(job):.2f}")
        print(f"{Path(game).stem:14}", ", ".join(cells), flush=True)


if __name__ == "__main__":
    main()
