"""The flags that mean the same in every command, and their way to a request."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from playtest.cli.values import NAME_OR_FILE, PATH, single_option

if TYPE_CHECKING:
    from playtest.reports.commands.arguments import Asked
    from playtest.reports.commands.invocation import Invocation
    from playtest.reports.measure.request import Request

Flags = dict[str, Any]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_FLAGS: dict[str, Decorator] = {
    "players": single_option("-p", "--players", metavar="N", help="Players. A study also takes 2,3,4 or 2-6."),
    "strategy": click.option(
        "-s",
        "--strategy",
        type=NAME_OR_FILE,
        multiple=True,
        metavar="S",
        help="NAME, NAME:weight=value, FILE.py[:function], FILE.toml or FILE.net. Repeatable.",
    ),
    "rules": single_option("--rules", type=PATH, strict=True, metavar="FILE", help="A rules file, as `init` writes."),
    "deck": single_option("--deck", type=PATH, strict=True, metavar="FILE", help="A deck, as CSV, XLSX or JSON."),
    "set": click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        help="Change an option, or a card as ID.cost=4. Repeatable.",
    ),
    "games": single_option("-n", "--games", metavar="N", help="Games for each figure: 50000, 1e6 or 1M."),
    "precision": single_option(
        "--precision", metavar="X", help="Play until win rates are known within X in 100; -n is then a cap."
    ),
    "tolerance": single_option(
        "--tolerance", metavar="X", help="Gaps of up to X wins in 100 count as fair.  [default: 2]"
    ),
    "quick": click.option("--quick", is_flag=True, help="A fifteenth of the usual games."),
    "thorough": click.option("--thorough", is_flag=True, help="Thirty times the usual games."),
    "seed": single_option(
        "--seed", type=click.IntRange(0, (1 << 63) - 1), metavar="N", help="The same seed gives the same games."
    ),
    "fixed_seats": click.option(
        "--fixed-seats", is_flag=True, help="Seat the strategies in the order given, instead of rotating."
    ),
    "threads": single_option(
        "--threads", type=click.IntRange(1, 256), metavar="N", help="By default, one for each core."
    ),
    "cluster": single_option("--cluster", metavar="ADDRESS", help="Play on a Dask scheduler, or 'local'."),
    "out": single_option("--out", type=PATH, help="Where results go. By default, a new folder in playtest-out."),
    "overwrite": click.option("--overwrite", is_flag=True, help="Replace what is at --out."),
    "json": click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."),
    "vary": click.option(
        "--vary", multiple=True, metavar="KEY=1,2,3", help="An option and its values; 1..5 is a range. Repeatable."
    ),
    "seconds_per_turn": single_option(
        "--seconds-per-turn", type=click.FloatRange(0.1, 3600), metavar="X", help="For the pace study's minutes."
    ),
}
RULES = ("players", "rules", "deck", "set")
RULE_KEYS = ("players", "rules", "deck", "settings")
"""A command receives the values of the `RULES` flags under these names."""
PLAYING = (
    *RULES,
    "strategy",
    "games",
    "precision",
    "tolerance",
    "quick",
    "thorough",
    "seed",
    "threads",
    "cluster",
    "out",
    "overwrite",
    "json",
)
_HOW_AND_WHERE = ("seed", "threads", "cluster", "out", "overwrite", "as_json")


def with_flags(*names: str) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name in reversed(names):
            command = _FLAGS[name](command)
        return command

    return decorate


def _typed() -> list[str]:
    """List the current command's arguments and flags as words, less those in `_HOW_AND_WHERE`.

    Those only say how and where a run is made, or which seed it has.
    """
    context, words = click.get_current_context(), []
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        if parameter.name in _HOW_AND_WHERE or value is None or value is False:
            continue
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(parameter, click.Option):
                words.append(parameter.opts[0])
            if each is not True:  # a switch has no value to write
                words.append(str(each))
    return words


def announce_compiling() -> None:
    from playtest.reports.output.terminal import warn
    from playtest.simulator.jit import Entry

    def announce() -> None:
        Entry.before_compiling = lambda: None
        warn("Compiling the rules and bots. This happens once.")

    Entry.before_compiling = announce


def asked(flags: Flags, **options: Any) -> Asked:
    from playtest.reports.commands.arguments import Asked, read_settings

    if flags.get("quick") and flags.get("thorough"):
        raise click.UsageError("Choose one of --quick and --thorough.")
    options |= {name: flags.get(name) for name in ("fixed_seats", "seconds_per_turn")}
    return Asked(
        strategies=flags.get("strategy", ()),
        settings=read_settings(flags.get("settings", ())),
        tolerance=flags.get("tolerance") or Asked.tolerance,
        effort="quick" if flags.get("quick") else "thorough" if flags.get("thorough") else "normal",
        options={name: value for name, value in options.items() if value},
        **{name: flags.get(name) for name in ("players", "rules", "deck", "games", "precision")},
    )


def request(game: str, flags: Flags, *, seating: bool = False, **options: Any) -> Request:
    from playtest.simulator.model.registry import find_game

    announce_compiling()
    return asked(flags, **options).request(find_game(game), seating=seating)


def invocation(flags: Flags) -> Invocation:
    from playtest.reports.commands.invocation import Invocation
    from playtest.reports.findings.shell import command_line

    command = command_line(click.get_current_context().info_name, *_typed())
    return Invocation(flags["seed"], flags["threads"], flags.get("cluster"), flags["out"], flags["overwrite"], command)
