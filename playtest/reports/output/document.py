"""A result laid out as scorecards, pages and notes at the back. The PDF and the HTML are both set from this."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from playtest.reports.findings.prose import capitalised, listed
from playtest.reports.findings.sections import BAD, BADGES, PLAIN, Finding, Score, Section
from playtest.reports.output.guide import guide
from playtest.reports.output.pictures import Pictures
from playtest.reports.output.result import Part, Result
from playtest.simulator.model.options import spell

Document = dict[str, Any]
"""A document holds only plain data, so that it can be written as JSON."""

_NO_FAULT = "Nothing is shown to need a change."
_TRIED_ALONE = "Each change was tried by itself. If you make several, test the game again."
_NO_VERDICT = "None, until a stronger bot has played."
_HEADROOM = 1.04
_LONG_TABLE = 15
_LETTERS_ON_A_PHONE, _LETTERS_ON_A_PAGE = 47, 104
_SHORTEST_LINE, _CELL_PADDING = 13, 2


def _facts(part: Part) -> list[tuple[str, str]]:
    facts = part.facts
    bots = [
        (f"{each['title']} ({each['name']})" if each["title"] != each["name"] else each["name"])
        + f": {each['description']}"
        for each in facts["strategies"]
    ]
    options = {name: f"{name} = {spell(value)}" for name, value in facts["rules"].items() if name != "players"}
    pairs = {
        "Games played": f"{facts['games']:,}",
        "Changes": facts["changes"] or "None: the default rules.",
        "Rules": ", ".join(text for name, text in options.items() if name not in facts["rulings"]),
        "Readings": ", ".join(options[name] for name in facts["rulings"]),
        "About your files": "\n".join(facts["remarks"]),
        "Bots": "\n".join(bots),
        "Notes": "\n".join(facts["notes"]),
        "Credit": facts["credit"] and f"{facts['credit']} This analysis is unofficial.",
    }
    return [(name, text) for name, text in pairs.items() if text]


def _told(finding: Finding) -> Document:
    return {**asdict(finding), "badge": BADGES.get(finding.status, "")}


def _tile(section: Section, stem: str) -> Document:
    """Lay out a section's tile on the scorecard. Its line is the page's own answer, so it cannot claim any more.

    Each bar's lengths are shares of the room that the tile has.
    """
    score, answer = section.score or Score(section.question, "", PLAIN), section.findings[0]
    text = answer.text.removeprefix(f"{score.verdict}. ")
    line = Finding(score.text) if score.text else replace(answer, text=text, agreement=[])
    amounts = [each for bar in score.bars for each in (bar.value, bar.casual, bar.reference) if each is not None]
    room = _HEADROOM * max([*amounts, 1e-9])

    def drawn(amount: float | None) -> Document | None:
        return None if amount is None else {"share": max(amount, 0) / room, "text": f"{amount:.{int(room < 9)}f}"}

    bars = [
        {"label": bar.label, **{name: drawn(getattr(bar, name)) for name in ("value", "casual", "reference")}}
        for bar in score.bars
    ]
    has = {name: any(bar[name] for bar in bars) for name in ("casual", "reference")}
    keys = {"has_casual": has["casual"], "has_reference": has["reference"]}
    return {**asdict(score), "line": _told(line), "stem": stem, "bars": bars, **keys}


def _no_fix(faults: Sequence[Score]) -> str:
    named = listed([f"{each.topic.lower()} ({each.verdict.lower()})" for each in faults], joint="or")
    pages = "Their pages say" if faults[1:] else "Its page says"
    return f"We confirmed no change that mends the {named}. {pages} what to try."


def _scorecard(part: Part) -> Document:
    """Lay out a game's scorecard. A result that was saved before there were scores shows only its headlines."""
    scored = [each for each in part.sections if each.score] or [each for each in part.sections if each.headline]
    changes = [
        {**asdict(change), "effect": capitalised(change.effect), "stem": f"{part.game}-{section.joins or section.name}"}
        for section in part.sections
        for change in section.recommendations
    ]
    scores = [each.score for each in part.sections if each.score]
    no_changes = ""
    if part.doubt:
        no_changes = _NO_VERDICT
    elif scores and not changes:
        faults = [each for each in scores if each.tone == BAD]
        no_changes = _no_fix(faults) if faults else _NO_FAULT
    tiles, note = [_tile(each, part.stem(each)) for each in scored], _TRIED_ALONE if changes[1:] else ""
    return {"tiles": tiles, "changes": changes, "no_changes": no_changes, "note": note}


def _letters(column: Sequence[str]) -> int:
    """Say how many letters wide a column must be, given that long cells wrap."""
    longest_word = max((len(word) for cell in column for word in cell.split()), default=0)
    return max(longest_word, min(max(map(len, column[1:])), _SHORTEST_LINE)) + _CELL_PADDING


def _shares(columns: Sequence[Sequence[str]]) -> list[float]:
    """Give each column what it must have, and share the rest of the page by how much longer their cells are."""
    least = list(map(_letters, columns))
    wanted = [max(map(len, column)) + _CELL_PADDING - letters for column, letters in zip(columns, least, strict=True)]
    spare = max(_LETTERS_ON_A_PAGE - sum(least), 0)
    return [letters + spare * more / max(sum(wanted), 1) for letters, more in zip(least, wanted, strict=True)]


def _table(listing: Sequence[Sequence[str]]) -> Document | None:
    """Lay out a listing. Where its columns do not fit side by side on a phone, each of its lines becomes a block."""
    if len(listing) < 2:
        return None
    (headings, *lines), columns = listing, list(zip(*listing, strict=True))
    width, unwrapped = sum(map(_letters, columns)), sum(max(map(len, each)) + _CELL_PADDING for each in columns)
    return {
        "headings": headings,
        "lines": lines,
        "is_long": len(lines) > _LONG_TABLE,
        "fits_a_phone": width <= _LETTERS_ON_A_PHONE,
        "fits_a_page": width <= _LETTERS_ON_A_PAGE,
        "shares": _shares(columns) if unwrapped > _LETTERS_ON_A_PAGE else [],
    }


def _page(part: Part, section: Section, joined: Sequence[Section], pictures: Pictures | None) -> Document:
    """Lay out a section's page.

    Each section in `joined` adds its first finding to the page, and its listing too if the page has none.
    """
    answer, *findings = section.findings
    listed = next((each for each in (section, *joined) if each.listing), section)
    findings += [each.findings[0] for each in joined]
    details = [*section.details, *(finding for each in joined for finding in (*each.findings[1:], *each.details))]
    return {
        "stem": part.stem(section),
        "question": section.question,
        "answer": _told(answer),
        "findings": list(map(_told, findings)),
        "details": list(map(_told, details)),
        "table": _table(listed.listing),
        "caption": listed.caption,
        "terms": list((section.terms | listed.terms).items()),
        "charts": [asdict(picture) for picture in pictures.for_pages] if pictures else [],
        "phone_chart": asdict(pictures.for_a_phone) if pictures and pictures.for_a_phone else None,
        "advice": section.advice,
        "replays": section.replays,
    }


def _game(part: Part, result: Result, pictures: Mapping[str, Pictures]) -> Document:
    joining = [each for each in part.sections if each.findings and not result.has_page(each)]
    return {
        "name": part.game,
        "title": part.title,
        "doubt": part.doubt,
        "guide": guide(part),
        "scorecard": _scorecard(part) if result.has_summary and part.sections else None,
        "pages": [
            _page(part, each, [one for one in joining if one.joins == each.name], pictures.get(part.stem(each)))
            for each in part.sections
            if result.has_page(each)
        ],
        "methods": [(each.question, each.method) for each in part.sections if each.method],
        "commands": [command for each in part.sections for command in each.commands],
        "facts": _facts(part),
    }


def document(result: Result, pictures: Mapping[str, Pictures]) -> Document:
    """Lay out a whole result. `pictures` holds each section's charts under that section's stem."""
    about = [("To repeat it", result.command), ("Seed", str(result.seed)), ("Version", f"playtest {result.version}")]
    return {
        "title": result.title,
        "partial": not result.complete,
        "games": [_game(part, result, pictures) for part in result.parts],
        "facts": about,
    }
