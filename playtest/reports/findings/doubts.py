"""What a learned bot's check means for a result: a note if it held, and otherwise that no verdict stands."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtest.reports.findings.prose import counted, listed, players_text
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import PLAIN, Finding, Row, Section
from playtest.reports.statistics.intervals import UNDECIDED
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import BotCheck, RivalGain

_ONLY_THESE_BOTS = "Between these bots only:"
_NO_CHANGE = "Undecided. No change is offered, since it could be measured only with a bot that is not good enough."
_ADVICE = "Change nothing on these figures alone. Ask again with a stronger bot."
_VERDICT_COLUMNS = ("verdict", "table_verdict", "second_verdict", "old_verdict", "result")
_VERDICT_HEADING = re.compile(r"verdict\b.*|the seats are|it was|it is now")
_COUNT = re.compile(r"(\d+) players?$")
_WITHDRAWN_DATA: dict[str, Any] = {
    "verdict": UNDECIDED,
    "result": UNDECIDED,
    "change": {},
    "sentence": "",
    "fixes": [],
    "reprice": [],
    "bombs_in_a_set": [],
}


@dataclass(frozen=True)
class BotReport:
    """This holds the checks of one game's main bot so far. A bot that is not a learned one has none."""

    checks: Sequence[BotCheck]
    strategy: str
    title: str
    """Sentences call the bot this."""
    scale: Scale

    @property
    def failed_counts(self) -> list[int]:
        return sorted({check.players for check in self.checks if not check.passed})

    @property
    def data(self) -> dict[str, Any]:
        """Return what `--json` prints as `bot_check`. A rival that met several rule sets at a count shows its best."""
        best: dict[tuple[int, str], RivalGain] = {}
        for check in self.checks:
            for rival in check.rivals:
                earlier = best.get((check.players, rival.name), rival)
                best[check.players, rival.name] = max(
                    earlier, rival, key=lambda each: (each.is_over(check.tolerance), each.estimate)
                )
        rivals = [{**dataclasses.asdict(rival), "players": players} for (players, _), rival in best.items()]
        return {"passed": not self.failed_counts if self.checks else None, "rivals": rivals}

    @property
    def _tolerance(self) -> str:
        return f"{self.scale.factor * self.checks[0].tolerance:g} {self.scale.noun}"

    @property
    def notes(self) -> list[str]:
        """Say what the bot held against, if it passed."""
        names = list(dict.fromkeys(rival.name for check in self.checks for rival in check.rivals))
        if self.failed_counts or not names:
            return []
        players = players_text({check.players for check in self.checks})
        return [
            f"With {players}, the {self.title} bot held against {listed(names)}: none was shown to beat it by more than"
            f" {self._tolerance}."
        ]

    @property
    def doubt(self) -> str:
        """Say why nothing is decided, or return "" if the bot has not failed."""
        if not self.failed_counts:
            return ""
        beaten = [(check.players, rival) for check in self.checks for rival in check.winners]
        players, rival = max(beaten, key=lambda each: each[1].estimate)
        gain = self.scale.amount(Estimate(rival.estimate, rival.low, rival.high, 0))
        text = f"Undecided: the {self.title} bot is not good enough at this game. With {counted(players, 'players')},"
        text += f" a rival bot ({rival.name}) beat it by {gain}, and anything over {self._tolerance} matters."
        if others := set(self.failed_counts) - {players}:
            text += f" It was also beaten with {players_text(others)}."
        return (
            f"{text} So the figures below show only how this bot plays, and good players could get very different ones."
            " Train a bot for longer with the train command, or write a better one, and name it first with -s."
        )

    def applied_to(self, section: Section) -> Section:
        """Return the section without its verdicts, advice and fixes if the bot has failed. Its figures stay."""
        if not self.failed_counts:
            return section
        section = self._without_proposals(section) if section.proposes else self._with_caveats(section)
        score = section.score and dataclasses.replace(section.score, verdict="Undecided", tone=PLAIN)
        return dataclasses.replace(
            section,
            rows=[self._row(row) for row in section.rows],
            advice=_ADVICE if section.findings else "",
            data={name: self._datum(name, value) for name, value in section.data.items()},
            commands=[],
            score=score,
            recommendations=[],
        )

    @staticmethod
    def _without_proposals(section: Section) -> Section:
        return dataclasses.replace(
            section, findings=[Finding(_NO_CHANGE)], chart=None, files={}, listing=[], terms={}, details=[]
        )

    def _with_caveats(self, section: Section) -> Section:
        """Mark the answer, and every sentence that has a badge, as true of these bots alone."""

        def marked(finding: Finding) -> Finding:
            return Finding(f"{_ONLY_THESE_BOTS} {finding.text}") if finding.status else finding

        answer = [Finding(f"Undecided. {_ONLY_THESE_BOTS} {each.text}") for each in section.findings[:1]]
        chart = section.chart and dataclasses.replace(section.chart, title=f"{_ONLY_THESE_BOTS} {section.chart.title}")
        return dataclasses.replace(
            section,
            findings=[*answer, *map(marked, section.findings[1:])],
            details=list(map(marked, section.details)),
            chart=chart,
            listing=[*section.listing[:1], *(self._line(section.listing[0], line) for line in section.listing[1:])],
        )

    def _row(self, row: Row) -> Row:
        """Return a table's row, undecided unless it is about another bot or a player count at which this one held."""
        has_held = "players" in row and row["players"] not in self.failed_counts
        if has_held or row.get("strategy", self.strategy) != self.strategy:
            return row
        undecided: Row = {name: UNDECIDED for name in _VERDICT_COLUMNS if row.get(name)}
        if "games_needed" in row:
            undecided["games_needed"] = None
        return {**row, **undecided}

    def _line(self, headings: Sequence[str], line: list[str]) -> list[str]:
        """Return a line of a listing, with each verdict undecided unless it is for a count at which the bot held.

        That count ends the verdict's heading or the line's first cell, or has a column of its own.
        """
        in_its_column = dict(zip(headings, line, strict=True)).get("players")

        def is_withdrawn(heading: str) -> bool:
            labels = heading, line[0], f"{in_its_column} players"
            counts = [int(found[1]) for found in map(_COUNT.search, labels) if found]
            return bool(_VERDICT_HEADING.fullmatch(heading)) and (not counts or counts[0] in self.failed_counts)

        def undecided(heading: str, cell: str) -> str:
            _, comma, figure = cell.partition(", ")
            return UNDECIDED + comma + figure if heading.startswith("verdict and") else UNDECIDED

        cells = zip(headings, line, strict=True)
        return [undecided(heading, cell) if cell and is_withdrawn(heading) else cell for heading, cell in cells]

    def _datum(self, name: str, value: Any) -> Any:
        if name == "confirmation":
            return self._row(value)
        if name == "deck_verdict":
            return dict.fromkeys(value, UNDECIDED)
        if name == "verdicts" and self.strategy in value:
            return {**value, self.strategy: UNDECIDED}
        return _WITHDRAWN_DATA.get(name, value)
