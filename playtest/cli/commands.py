"""The commands: each parses, calls one function, and prints."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from typing import Any

import click

from playtest import __version__
from playtest.cli import flags as shared
from playtest.cli import printing
from playtest.cli.flags import PLAYING, RULES, with_flags
from playtest.cli.values import NAME_OR_FILE, PATH, single_option

_game = click.argument("game", type=NAME_OR_FILE)
_CHECK_STATUS = {"met": 0, "missed": 1, "undecided": 3}


class _Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        """Run the command. With --json, keep whatever a user's strategy prints off standard output."""
        if not context.params.get("as_json"):
            return super().invoke(context)
        context.obj = sys.stdout
        with contextlib.redirect_stdout(sys.stderr):
            return super().invoke(context)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def playtest() -> None:
    """Play millions of games, and learn what is unfair and how to fix it.

    Start with `playtest report`. GAME is a name from `playtest show`, or a Python file that defines a game.
    """


playtest.command_class = _Command
_column = single_option("--column", metavar="NAME", help="The cards' column that is the price, if not cost or price.")


def _carry_out(plan: Any, flags: shared.Flags, *extra_files: str) -> Any:
    from playtest.reports.commands.saved_results import run_and_save

    invocation, headlines = shared.invocation(flags), printing.Headlines()
    if not flags["as_json"]:
        invocation = dataclasses.replace(invocation, on_answers=headlines)
    result, files = run_and_save(plan, invocation, extra_files)
    printing.print_result(result, files, flags["as_json"], headlines)
    return result


@playtest.command()
@click.argument("game", type=NAME_OR_FILE, required=False)
@single_option(
    "--from", "source", type=PATH, strict=True, metavar="DIR", help="Rebuild a saved result without playing."
)
@with_flags(*PLAYING, "seconds_per_turn")
def report(game: str | None, source: Path | None, **flags: Any) -> None:
    """Every study, as one PDF plus PNGs and CSVs."""
    from playtest.reports.commands.plans import report_files, report_plan
    from playtest.reports.commands.rebuilding import rebuild
    from playtest.simulator.model.registry import game_names, game_of_file

    if source:
        for name, value in flags.items():
            given = value is not False and value not in (None, ())
            if given and name not in ("out", "overwrite", "as_json", "threads"):
                raise click.UsageError(f"--from plays nothing, so it cannot change the {name}: leave one of them out.")
        printing.print_result(*rebuild(source, shared.invocation(flags)), flags["as_json"])
        return
    games = [game] if game else [game_of_file(flags["rules"])] if flags["rules"] else game_names()
    requests = [shared.request(name, flags) for name in games]
    _carry_out(report_plan(requests), flags, *report_files(requests))


@playtest.command()
@_game
@click.argument("name")
@click.option(
    "--card", "cards", multiple=True, metavar="CARD", help="For cards and combos: only this card. Repeatable."
)
@_column
@with_flags(*PLAYING, "seconds_per_turn")
def study(game: str, name: str, cards: tuple[str, ...], column: str | None, **flags: Any) -> None:
    """Answer one question, such as first-player.

    `playtest show GAME` lists the studies.
    """
    from playtest.reports.commands.plans import study_plan

    _carry_out(study_plan(shared.request(game, flags, cards=cards, column=column), name), flags)


@playtest.command()
@_game
@click.option("--adjust", is_flag=True, help="Also give the rates with the luck taken out, which are far surer.")
@with_flags(*PLAYING, "fixed_seats")
def run(game: str, adjust: bool, **flags: Any) -> None:
    """Play games and sum them up.

    --out FILE.csv or FILE.parquet keeps a row for each game.
    """
    from playtest.reports.commands.run import run_line_up

    printing.print_run(
        run_line_up(shared.request(game, flags, seating=True, adjust=adjust), shared.invocation(flags)),
        flags["as_json"],
    )


@playtest.command()
@click.argument("name", type=NAME_OR_FILE, metavar="GAME")
@single_option(
    "--game",
    "number",
    type=click.IntRange(0, 1 << 62),
    default=0,
    metavar="N",
    help="The game's number in its run, from 0.",
)
@single_option("--position", type=PATH, strict=True, metavar="FILE", help="Start from a written position.")
@single_option("--turns", type=click.IntRange(0, 1 << 29), metavar="N", help="Stop after this many turns.")
@click.option("--in-full", is_flag=True, help="In your own game, give every move and change a line of its own.")
@with_flags(*RULES, "strategy", "seed", "fixed_seats", "json")
def replay(name: str, number: int, position: Path | None, turns: int | None, **flags: Any) -> None:
    """Tell one game, move by move."""
    from playtest.reports.commands.run_summary import line_up_job
    from playtest.simulator.engine import replay as replaying
    from playtest.simulator.engine.job import new_seed
    from playtest.simulator.model.registry import find_game
    from playtest.strategies.loading.recipes import appraiser_for

    written = replaying.read_position(find_game(name), position) if position else None
    if written and not shared.request(name, flags).players:
        flags["players"] = replaying.players_in(find_game(name), written)
    flags["fixed_seats"] |= bool(written)
    job = line_up_job(shared.request(name, flags, seating=True), new_seed() if flags["seed"] is None else flags["seed"])
    told = replaying.replay(job, number, written, turns, appraiser_for(job.rules, job.players))
    printing.print_replay(told, job.seed, number, flags["as_json"], flags["in_full"])


@playtest.command()
@click.argument("name", type=NAME_OR_FILE, metavar="GAME")
@single_option("--people", type=click.IntRange(1, 8), metavar="N", help="How many share the keyboard.  [default: 1]")
@click.option(
    "--seat", "seats", type=click.IntRange(1, 8), multiple=True, help="A person's seat, from 1. By default, random."
)
@single_option("--resume", type=PATH, strict=True, metavar="FILE", help="Go on with a saved game.")
@single_option("--out", type=PATH, help="A .json file or a folder to save in.  [default: playtest-games]")
@click.option("--quick", is_flag=True, help="Look for mistakes only briefly.")
@with_flags(*RULES, "strategy", "seed", "threads", "overwrite")
def play(name: str, people: int | None, seats: tuple[int, ...], resume: Path | None, **flags: Any) -> None:
    """Play against the bots, with hints, and see your costliest mistakes.

    The other seats go to each -s in turn, or to the best bot.
    """
    from playtest.reports.commands import play as playing
    from playtest.reports.playing.saved_game import read_game
    from playtest.simulator.engine.job import new_seed

    request = shared.request(name, flags)
    if not resume:
        saved = playing.new_game(request, people, seats, new_seed() if flags["seed"] is None else flags["seed"])
        path = playing.new_path(request.game, flags["out"], flags["overwrite"])
    elif people or seats or any(flags[key] not in (None, ()) for key in (*shared.RULE_KEYS, "seed", "out")):
        raise click.UsageError("A saved game has its own rules, seats, seed and file: leave those flags out.")
    else:
        saved, path = read_game(resume, request.game), resume
    playing.play(saved, path, request, flags["threads"], is_new=not resume)


@playtest.command()
@_game
@click.argument("log", type=PATH)
@with_flags(*PLAYING)
def calibrate(game: str, log: Path, **flags: Any) -> None:
    """Hold your playtest games against each level of bot, and time a turn.

    LOG is a sheet with a row for each game, or the folder in which `play` saves.
    """
    from playtest.reports.commands.workbench_plans import calibrate_plan

    _carry_out(calibrate_plan(shared.request(game, flags), log), flags)


@playtest.command()
@_game
@with_flags(*PLAYING)
def tournament(game: str, **flags: Any) -> None:
    """Find who beats whom, over all seat orders."""
    from playtest.reports.commands.workbench_plans import tournament_plan

    _carry_out(tournament_plan(shared.request(game, flags)), flags)


@playtest.command()
@_game
@click.argument("before", type=PATH)
@click.argument("after", type=PATH, required=False)
@with_flags(*(name for name in PLAYING if name != "rules"))
def compare(game: str, before: Path, after: Path | None, **flags: Any) -> None:
    """Show what a rule change moves, on shared luck.

    BEFORE and AFTER are rules files or decks. One file alone is compared with the default rules.
    """
    from playtest.reports.commands.arguments import is_deck
    from playtest.reports.commands.workbench_plans import compare_plan

    if flags["deck"] and is_deck(before) and is_deck(after):
        raise click.UsageError("Both sides are decks, so neither would use --deck: leave it out.")
    sides = (before, after) if after else (None, before)
    first, second = (shared.request(game, {**flags, "deck" if is_deck(path) else "rules": path}) for path in sides)
    _carry_out(compare_plan(first, second.rules), flags)


@playtest.command()
@_game
@with_flags("vary", *PLAYING)
def sweep(game: str, vary: tuple[str, ...], **flags: Any) -> None:
    """Chart the headline figures over one or two options."""
    from playtest.reports.commands.workbench_plans import sweep_plan
    from playtest.reports.workbench.variations import read_vary

    _carry_out(sweep_plan(shared.request(game, flags), read_vary(vary)), flags)


@playtest.command()
@_game
@with_flags("vary", *PLAYING)
def balance(game: str, vary: tuple[str, ...], **flags: Any) -> None:
    """Find up to three rule changes that make the seats fair, with what each costs."""
    from playtest.reports.commands.workbench_plans import balance_plan
    from playtest.reports.workbench.balance import files_of_fixes
    from playtest.reports.workbench.variations import read_vary

    _carry_out(balance_plan(shared.request(game, flags), read_vary(vary)), flags, *files_of_fixes())


@playtest.command()
@_game
@_column
@with_flags(*PLAYING)
def reprice(game: str, column: str | None, **flags: Any) -> None:
    """Find prices at which every card is sometimes worth buying, and none always is.

    --out FILE.csv or FILE.xlsx is your own deck, with the new costs.
    """
    from playtest.reports.commands.workbench_plans import reprice_plan

    plan, sheets = reprice_plan(shared.request(game, flags, column=column), flags["out"])
    _carry_out(plan, flags, *sheets)


@playtest.command()
@click.argument("game", type=NAME_OR_FILE, required=False)
@click.argument("file", type=PATH, required=False)
@with_flags(*PLAYING)
def check(game: str | None, file: Path | None, **flags: Any) -> int:
    """Hold a rules file to its targets.

    Exits with 0 if they are met, 1 if one is missed, and 3 if it cannot tell yet.
    GAME may be left out if FILE names it.
    """
    from playtest.reports.commands.workbench_plans import check_plan
    from playtest.simulator.model.registry import game_of_file

    files = [path for path in (file, flags["rules"]) if path]
    if game and game.lower().endswith(".toml"):
        files, game = [Path(game), *files], None
    if len(set(files)) > 1:
        raise click.UsageError(f"check takes one rules file, but was given {' and '.join(map(str, files))}: keep one.")
    flags["rules"] = files[0] if files else Path("rules.toml")
    result = _carry_out(check_plan(shared.request(game or game_of_file(flags["rules"]), flags)), flags)
    return _CHECK_STATUS[result.sections[0].data["result"]]


@playtest.command()
@_game
@click.argument("candidate", type=NAME_OR_FILE, metavar="STRATEGY")
@click.option(
    "--only",
    multiple=True,
    metavar="PATTERN",
    help="Tune just these weights, as duel_*; !worth_* leaves some out. Repeatable.",
)
@single_option("--generations", type=int, metavar="N", help="Rounds of search.  [default: 40]")
@with_flags("vary", *PLAYING)
def tune(
    game: str, candidate: str, only: tuple[str, ...], generations: int | None, vary: tuple[str, ...], **flags: Any
) -> None:
    """Fit a strategy's weights to these rules.

    It plays against itself, or against each -s. -n is the games for each candidate. --vary adds further rule sets.
    """
    from playtest.reports.commands.saved_results import folder_of_files
    from playtest.reports.commands.workbench_plans import tune_plan
    from playtest.reports.workbench.tune import Tuning
    from playtest.reports.workbench.variations import read_vary
    from playtest.strategies.loading.recipes import load_recipe

    request, command = shared.request(game, flags), shared.invocation(flags).command
    recipe, rounds = load_recipe(request.game, candidate), 40 if generations is None else generations
    tuning = Tuning(recipe, read_vary(vary), only, rounds, command, folder_of_files(flags["out"]))
    _carry_out(tune_plan(request, tuning), flags, "weights.toml")


@playtest.command()
@_game
@single_option("--minutes", metavar="M", default="2", help="How long to train.  [default: 2]")
@single_option("--out", type=PATH, metavar="FILE", help="The network to write, for -s.  [default: GAME.net]")
@single_option("--against", type=NAME_OR_FILE, metavar="S", help="Learn to beat this strategy, not by self-play.")
@single_option("--start", type=PATH, metavar="FILE", help="Train on from this network, not the shipped one.")
@click.option("--from-scratch", is_flag=True, help="Start knowing nothing.")
@click.option("--widely", is_flag=True, help="Practise many other rules too, as the shipped network has.")
@with_flags(*RULES, "seed", "threads", "overwrite", "json")
def train(game: str, **flags: Any) -> None:
    """Learn these rules by self-play, and write a network that -s can play."""
    from playtest.reports.commands import train as training

    options = training.TrainingOptions(
        *(flags[name] for name in ("minutes", "against", "start", "from_scratch", "widely"))
    )
    summary = training.train(shared.request(game, flags), options, shared.invocation(flags))
    printing.print_training(summary, flags["as_json"])


@playtest.command()
@click.argument("game", type=NAME_OR_FILE, required=False)
@click.argument("strategy_name", type=NAME_OR_FILE, metavar="[STRATEGY]", required=False)
@with_flags(*RULES, "json")
def show(game: str | None, strategy_name: str | None, **flags: Any) -> None:
    """List the games, a game's options, strategies and cards, or a strategy's weights."""
    from playtest.reports.commands.show import describe_game, describe_games, describe_strategy

    if not game and any(flags[key] not in (None, ()) for key in shared.RULE_KEYS):
        raise click.UsageError("Name the game that these rules are for, as in `show GAME`.")
    if not game:
        tables = describe_games()
    else:
        rules = shared.request(game, flags).rules
        tables = describe_strategy(rules, strategy_name) if strategy_name else describe_game(rules)
    printing.print_tables(tables, flags["as_json"])


@playtest.command()
@click.argument("game", type=NAME_OR_FILE, required=False)
@single_option("--new-game", metavar="NAME", help="Write a small working game and its deck, to make your own from.")
@single_option("--from", "original", metavar="GAME", help="Copy this game from the shelf. `show` lists them.")
@single_option("--out", type=PATH, default=Path(), help="The folder to write in. By default, this one.")
@with_flags(*RULES, "overwrite", "json")
def init(game: str | None, new_game: str | None, original: str | None, out: Path, **flags: Any) -> None:
    """Write a rules file, a deck and a strategy to edit; or a new game."""
    from playtest.reports.commands.init import write_new_game, write_starter_files

    if original is not None and new_game is None:
        raise click.UsageError("Give the copy a name, as in `init --new-game NAME --from GAME`.")
    if game and new_game is None:
        files = write_starter_files(shared.request(game, flags).rules, out, flags["overwrite"])
        printing.print_starter(files, ["compare", game, files[0]], flags["as_json"])
    elif game or new_game is None or any(flags[key] not in (None, ()) for key in shared.RULE_KEYS):
        raise click.UsageError("Name a game, as in `init GAME`; or give just --new-game NAME, with no rules or deck.")
    else:
        files = write_new_game(new_game, out, flags["overwrite"], original)
        printing.print_starter(files, ["replay", files[0]], flags["as_json"])
