"""Each command's result, for a person or as JSON."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from playtest.reports.commands.show import Tables
    from playtest.reports.findings.sections import Finding, Section
    from playtest.reports.output.result import Part, Result
    from playtest.simulator.engine.replay import Replay

_LONGEST_TABLE = 70


def _print_json(document: Any) -> None:
    print(json.dumps(document, indent=1, allow_nan=False), file=click.get_current_context().obj)


def _result_document(result: Result, files: Sequence[Path]) -> dict[str, Any]:
    from playtest.reports.output.result import plain_rows

    sections, one_game = result.sections, len(result.parts) == 1
    facts = [part.facts for part in result.parts]
    return {
        **({"game": result.parts[0].game, "rules": facts[0]["rules"]} if one_game else {}),
        "seed": result.seed,
        "games": sum(each["games"] for each in facts),
        "partial": not result.complete,
        "findings": result.sentences,
        "advice": result.advice,
        "bot_check": result.bot_check,
        "files": [str(file) for file in files],
        "table": plain_rows(sections[0].rows),
        "tables": {
            section.name if one_game else part.stem(section): plain_rows(section.rows)
            for part in result.parts
            for section in part.sections
        },
        **{name: value for section in sections for name, value in section.data.items()},
    }


def _print_rows(section: Section) -> None:
    """Print a section's listing, or else the rows of its chart under the chart's own labels."""
    from string import Template

    from playtest.reports.output.terminal import estimate_cells, say, say_table

    if section.listing:
        if section.caption:
            say(f"{section.caption}:", indent="  ")
        say_table(section.listing[0], section.listing[1:])
        return
    chart = section.chart
    rows = chart.shown(section.rows) if chart else []
    if chart and 0 < len(rows) <= _LONGEST_TABLE:
        templates = [template for template in (chart.panel, chart.series, chart.label) if template]
        signed = any(row["low"] < 0 or row.get("reference") == 0 for row in rows)
        cells = [
            [
                *(Template(each).safe_substitute(row) for each in templates),
                *estimate_cells(row, signed),
                f"{row['games']:,}",
            ]
            for row in rows
        ]
        say_table([*[""] * len(templates), chart.axis or "value", "95% range", "games"], cells)


def _print_doubt(part: Part) -> None:
    from playtest.reports.output.terminal import say

    say(f"{part.title}: {part.doubt}\n", style="bold")


class Headlines:
    """This prints each of a report's answers once, as soon as it is given a result that has it."""

    def __init__(self) -> None:
        self._shown: set[str] = set()
        self._doubted: set[str] = set()

    def __call__(self, result: Result, making_room: AbstractContextManager[None] | None = None) -> None:
        from playtest.reports.output.terminal import say

        answers = {part.stem(each): (part, each) for part in result.parts for each in part.sections if each.headline}
        new, self._shown = [answers[stem] for stem in answers if stem not in self._shown], set(answers)
        doubted = [part for part in result.parts if part.doubt and part.game not in self._doubted]
        self._doubted |= {part.game for part in doubted}
        if not new and not doubted:
            return
        # A reader who has gone, as after `| head`, must not cost the report its files.
        with making_room or contextlib.nullcontext(), contextlib.suppress(OSError):
            for part in doubted:
                _print_doubt(part)
            for part, section in new:
                say(f"{part.title}: {section.question}", style="bold")
                say(f"{section.findings[0]}\n", indent="- ")
            sys.stdout.flush()


def _print_changes(part: Part) -> None:
    from playtest.reports.output.terminal import say

    if changes := [change for section in part.sections for change in section.recommendations]:
        say(f"{part.title}: the changes that we recommend", style="bold")
        for change in changes:
            say(str(change), indent="- ")
        print()


def _print_finding(finding: Finding) -> None:
    from playtest.reports.output.terminal import say

    say(str(finding), indent="- ")
    width = max((len(label) for label, _ in finding.agreement), default=0)
    for label, said in finding.agreement:
        say(f"{label:{width}}  {said}", style="dim", indent="    ")


def _print_pages(part: Part) -> None:
    from playtest.reports.output.terminal import say

    if part.doubt:
        _print_doubt(part)
    for section in part.sections:
        if section.findings:
            say(f"{part.title}: {section.question}", style="bold")
            _print_finding(section.findings[0])
            if section is part.sections[0] or section.listing:
                _print_rows(section)
            for word, meaning in section.terms.items():
                say(f"{word}: {meaning}", style="dim", indent="  ")
            for finding in section.findings[1:]:
                _print_finding(finding)
            if section.advice:
                say(f"What to do: {section.advice}", indent="- ")
            print()


def print_result(result: Result, files: Sequence[Path], as_json: bool, headlines: Headlines | None = None) -> None:
    from playtest.reports.findings.prose import counted
    from playtest.reports.output.terminal import say

    if as_json:
        _print_json(_result_document(result, files))
        return
    if not result.complete:
        say("This result is partial: its run was interrupted.", style="bold")
    if result.has_summary:
        (headlines or Headlines())(result)
    for part in result.parts:
        (_print_changes if result.has_summary else _print_pages)(part)
        for text in (*(command for section in part.sections for command in section.commands), *part.facts["notes"]):
            say(f"{text}\n")
    say(f"{counted(sum(part.facts['games'] for part in result.parts), 'games')}, seed {result.seed}.")
    attached = {name for section in result.sections for name in section.attachments}
    for file in files:
        if file.suffix in (".pdf", ".html", ".toml") or file == files[0] or file.name in attached:
            say(f"Wrote {file}")
    say(f"Charts and tables are in {files[-1].parent}")


def _rate_lines(summary: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    from playtest.simulator.model.declaration import ordinal

    teams, strategies = summary.get("teams", ()), summary["strategies"]
    if len(teams) == 1:
        return [("the table", teams[0])]
    if teams and all(len(each["strategies"]) == 1 for each in teams):
        return [(f"{ordinal(place)} team ({each['strategies'][0]})", each) for place, each in enumerate(teams)]
    noun, split = ("team", ", with a team's win split among its seats") if teams else ("player", "")
    rates = [(f"{ordinal(place)} {noun}", each) for place, each in enumerate(teams or summary["seats"])]
    return rates + [(each["name"] + split, each) for each in strategies if strategies[1:]]


def _print_rates(summary: dict[str, Any]) -> None:
    from playtest.reports.output.terminal import estimate_cells, say_table

    columns = {"wins in 100": ("win_rate", "low", "high")}
    if unit := summary.get("payout_unit"):
        columns[f"{unit} in 100 games"] = "payout", "payout_low", "payout_high"
    if "variance_cut" in summary:
        figure = "adjusted_payout" if unit else "adjusted"
        columns["with luck taken out"] = figure, f"{figure}_low", f"{figure}_high"

    def cells(rate: dict[str, Any], keys: tuple[str, ...]) -> list[str]:
        return estimate_cells(
            dict(zip(("estimate", "low", "high"), map(rate.get, keys), strict=True)), "payout" in keys[0]
        )

    lines = [
        [name, *itertools.chain(*(cells(rate, keys) for keys in columns.values()))]
        for name, rate in _rate_lines(summary)
    ]
    say_table(["", *itertools.chain(*((heading, "95% range") for heading in columns))], lines)


def print_run(summary: dict[str, Any], as_json: bool) -> None:
    from playtest.reports.findings.prose import counted
    from playtest.reports.output.terminal import say

    if as_json:
        _print_json(summary)
        return
    names = ", ".join(each["name"] for each in summary["strategies"])
    say(
        f"{counted(summary['games'], 'games')} of {summary['game']}, {len(summary['seats'])} players ({names}),"
        f" seed {summary['seed']}",
        style="bold",
    )
    _print_rates(summary)
    if cut := summary.get("variance_cut"):
        decimals = 1 if cut < 10 else 0
        say(f"With the luck taken out, each game counts for as much as {cut:.{decimals}f} plain ones.")
    stuck = ", ".join(
        f"{count:,} {reason.replace('_', ' ')}" for reason, count in summary["no_winner"].items() if count
    )
    length = summary["length"]
    average = (
        "No game finished." if length["mean"] is None else f"Average length: {length['mean']:.2f} {length['unit']}"
    )
    average += "" if length["mean"] is None else " in the games that finished." if length["unfinished"] else "."
    fair = ""
    if stuck and "teams" not in summary:
        fair = f" A fair share is {100 * summary['fair_share']:.2f} wins in 100."
    say(f"{average} Games with no winner: {stuck or 'none'}.{fair}")
    for line in (
        *summary["notes"],
        f"{summary['games_per_second']:,.0f} games a second.",
        *(f"Wrote {file}" for file in summary["files"]),
    ):
        say(line)


def print_training(summary: dict[str, Any], as_json: bool) -> None:
    from playtest.reports.findings.prose import counted
    from playtest.reports.output.terminal import estimate_cells, say, say_table
    from playtest.strategies.learning.evaluation import Evaluation, curve_label

    if as_json:
        _print_json(summary)
        return
    final, curve = Evaluation(**summary["against"]), summary["curve"]
    say(f"Trained on {counted(summary['games'], 'games')} of {summary['game']}, seed {summary['seed']}", style="bold")
    header = ["minutes", curve_label(curve[0]), "95% range"]
    say_table(header, [[f"{point['minutes']:g}", *estimate_cells(point)] for point in curve])
    say(f"With {final.players} players, on fresh deals, it wins {final.text}.")
    for file in summary["files"]:
        say(f"Wrote {file}")
    say(f"Play it by passing {summary['files'][0]} to -s.")


def print_replay(replay: Replay, seed: int, number: int, as_json: bool, in_full: bool) -> None:
    from playtest.reports.findings.story import story_lines
    from playtest.simulator.engine.faults import describe
    from playtest.simulator.files.text_files import printable

    if as_json:
        _print_json({"seed": seed, "game": number, **dataclasses.asdict(replay)})
        return
    lines = [f"Game {number} of seed {seed}: {', '.join(replay.strategies)}"]
    if any("chances" in event for event in replay.events):
        lines.append("A percentage is that seat's chance of winning, if the best bot played on for everyone.")
    lines += story_lines(replay, in_full=in_full)
    if in_full or not any("brief" in event for event in replay.events):
        lines.append(f"Final position: {describe(replay.state)}")
    print(printable("\n".join(lines)))


def print_tables(tables: Tables, as_json: bool) -> None:
    from playtest.reports.output.terminal import say, say_table
    from playtest.simulator.model.options import spell

    if as_json:
        _print_json(tables)
        return
    for name, rows in tables.items():
        say(name.capitalize(), style="bold")
        say_table(list(rows[0]), [[spell(cell) for cell in row.values()] for row in rows])
        print()


def print_starter(files: Sequence[Path], next_command: Sequence[object], as_json: bool) -> None:
    from playtest.reports.findings.shell import command_line
    from playtest.reports.output.terminal import say

    if as_json:
        _print_json({"files": [str(file) for file in files]})
        return
    for file in files:
        say(f"Wrote {file}")
    say(f"Edit them, then try: {command_line(*next_command)}")
