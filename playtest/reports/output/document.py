"""A result laid out as scorecards, pages and notes at the back. The PDF and the HTML are both set from this."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from playtest.reports.findings.prose import capitalised
from playtest.reports.findings.sections import BAD, PLAIN, Score, Section
from playtest.reports.output.pictures import Picture
from playtest.reports.output.result import Part, Result
from playtest.simulator.model.options import spell

Document = dict[str, Any]
"""A document holds only plain data, so that it can be written as JSON."""

_WHO_PLAYED = "Bots played these games, not people; the notes at the back describe them."
_GUIDE = (
    "Figures in brackets, a \u00b1, and lines through a chart's marks give the range in which the true value lies, with"
    " 95% confidence. 'Holds' means that three or more skill levels give that sentence's verdict, 'depends on who"
    " plays' that one rules it out, and 'not confirmed' that too few have played enough games to tell."
)
_NO_FAULT = "Nothing is shown to need a change."
_NO_FIX = "No change was confirmed to mend the faults above. Their pages say what to try."
_NO_VERDICT = "None, until a stronger bot has played."
_HEADROOM = 1.04


def _facts(part: Part) -> list[tuple[str, str]]:
    facts = part.facts
    bots = [
        (f"{each['title']} ({each['name']})" if each["title"] != each["name"] else each["name"])
        + f": {each['description']}"
        for each in facts["strategies"]
    ]
    options = {name: f"{name} = {spell(value)}" for name, value in facts["rules"].items() if name != "players"}
    pairs = {
        "Games played": f"{facts['games']:,}. The CSV files give the games behind each figure.",
        "Changes": facts["changes"] or "None: the default rules.",
        "Rules": ", ".join(text for name, text in options.items() if name not in facts["rulings"]),
        "Readings": ", ".join(options[name] for name in facts["rulings"]),
        "About your files": "\n".join(facts["remarks"]),
        "Bots": "\n".join(bots),
        "Notes": "\n".join(facts["notes"]),
        "Credit": facts["credit"] and f"{facts['credit']} This analysis is unofficial.",
    }
    return [(name, text) for name, text in pairs.items() if text]


def _tile(score: Score, stem: str) -> Document:
    """Lay out one score as a tile of the scorecard. Each bar's lengths are shares of the room that the tile has."""
    amounts = [each for bar in score.bars for each in (bar.value, bar.casual, bar.reference) if each is not None]
    room = _HEADROOM * max([*amounts, 1e-9])

    def drawn(amount: float | None) -> Document | None:
        return None if amount is None else {"share": max(amount, 0) / room, "text": f"{amount:.{int(room < 9)}f}"}

    bars = [
        {"label": bar.label, **{name: drawn(getattr(bar, name)) for name in ("value", "casual", "reference")}}
        for bar in score.bars
    ]
    has = {name: any(bar[name] for bar in bars) for name in ("casual", "reference")}
    return {**asdict(score), "stem": stem, "bars": bars, "has_casual": has["casual"], "has_reference": has["reference"]}


def _scorecard(part: Part) -> Document:
    """Lay out a game's scorecard. A result that was saved before there were scores shows only its headlines."""
    scores = {part.stem(each): each.score for each in part.sections if each.score} or {
        part.stem(each): Score(each.question, "", PLAIN, each.findings[0].text)
        for each in part.sections
        if each.headline
    }
    changes = [
        {**asdict(change), "effect": capitalised(change.effect), "stem": f"{part.game}-{section.joins or section.name}"}
        for section in part.sections
        for change in section.recommendations
    ]
    levels = [score.level for score in scores.values() if score.level]
    tones = {each.score.tone for each in part.sections if each.score}
    no_changes = ""
    if part.doubt:
        no_changes = _NO_VERDICT
    elif tones and not changes:
        no_changes = _NO_FIX if BAD in tones else _NO_FAULT
    return {
        "tiles": [_tile(score, stem) for stem, score in scores.items()],
        "changes": changes,
        "no_changes": no_changes,
        "note": _WHO_PLAYED
        + "".join(f" Figures are for {each} play unless they say otherwise." for each in levels[:1]),
    }


def _page(part: Part, section: Section, joined: Sequence[Section], pictures: Sequence[Picture]) -> Document:
    """Lay out a section's page.

    Each section in `joined` adds its first finding to the page, or its listing if the page has none.
    """
    answer, *findings = section.findings
    listing = next(filter(None, (each.listing for each in (section, *joined))), [])
    findings += [each.findings[0] for each in joined if each.listing is not listing]
    details = [*section.details, *(finding for each in joined for finding in (*each.findings[1:], *each.details))]
    return {
        "stem": part.stem(section),
        "question": section.question,
        "answer": asdict(answer),
        "findings": [asdict(finding) for finding in findings],
        "details": [asdict(finding) for finding in details],
        "listing": listing if len(listing) > 1 else [],
        "charts": [asdict(picture) for picture in pictures],
        "advice": section.advice,
        "replays": section.replays,
    }


def _game(part: Part, result: Result, pictures: Mapping[str, Sequence[Picture]]) -> Document:
    joining = [each for each in part.sections if each.findings and not result.has_page(each)]
    return {
        "name": part.game,
        "title": part.title,
        "doubt": part.doubt,
        "scorecard": _scorecard(part) if result.has_summary and part.sections else None,
        "pages": [
            _page(part, each, [one for one in joining if one.joins == each.name], pictures.get(part.stem(each), ()))
            for each in part.sections
            if result.has_page(each)
        ],
        "methods": [(each.question, each.method) for each in part.sections if each.method],
        "commands": [command for each in part.sections for command in each.commands],
        "facts": _facts(part),
    }


def document(result: Result, pictures: Mapping[str, Sequence[Picture]]) -> Document:
    """Lay out a whole result. `pictures` holds each section's charts under that section's stem."""
    about = [("To repeat it", result.command), ("Seed", str(result.seed)), ("Version", f"playtest {result.version}")]
    return {
        "title": result.title,
        "partial": not result.complete,
        "brief": result.has_summary and any(section.score for section in result.sections),
        "guide": _GUIDE,
        "games": [_game(part, result, pictures) for part in result.parts],
        "facts": about,
    }
