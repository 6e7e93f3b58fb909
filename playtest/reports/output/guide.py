"""What a stranger must be told before reading a game's pages: who played, and what the marks mean."""

from collections.abc import Iterator

from playtest.reports.findings.prose import listed
from playtest.reports.findings.sections import BADGES, Finding
from playtest.reports.output.result import Part
from playtest.reports.statistics.claims import DEPENDS, HOLDS, PARTLY, UNCONFIRMED

_RANGES = (
    "Brackets, a \u00b1 and the lines through a chart's marks give the range in which the true figure lies, with 95%"
    " confidence. 'Wins in 100' means wins in every 100 games."
)
_LEVELS = {
    "best": "'Best play' is our strongest bot, which taught itself the game.",
    "casual": "'Casual play' is a bot that makes some of its choices at random, like a relaxed player.",
    "look-ahead": "'Look-ahead play' is a bot that tries each move out, but has learned nothing.",
}
_BEST_PAIR = "'Best play' is our two strongest bots. Each taught itself the game, and each plays half of the games."
_OTHER_LEVELS = ("strong", "regular", "beginner")
_BADGE_MEANINGS = {
    HOLDS: "At least three skill levels give this answer, though their figures may differ, and none speaks against it.",
    PARTLY: "Another skill level gives this answer too, at least in part, and none speaks against it."
    " A level confirms an answer only if its whole range is past the limit that the page gives.",
    UNCONFIRMED: "No other skill level has shown this yet, but none speaks against it.",
    DEPENDS: "At least one skill level gives a different answer.",
}


def _who_played(part: Part) -> str:
    titles = {each["title"] for each in part.facts["strategies"]}
    is_a_pair = any(each["title"] == "best" and each.get("has_twins") for each in part.facts["strategies"])
    levels = _LEVELS | {"best": _BEST_PAIR} if is_a_pair else _LEVELS
    sentences = ["Bots played these games, not people.", *(text for title, text in levels.items() if title in titles)]
    if others := [f"'{title}'" for title in _OTHER_LEVELS if title in titles]:
        bots = "simpler bots, in falling order of skill" if others[1:] else "a simpler bot"
        sentences.append(f"Play that is called {listed(others, joint='or')} comes from {bots}.")
    return " ".join(sentences)


def _findings(part: Part) -> Iterator[Finding]:
    for section in part.sections:
        yield from (*section.findings, *section.details)


def guide(part: Part) -> dict[str, object]:
    """Explain only the badges that the game's pages have."""
    used = {finding.status for finding in _findings(part)}
    badges = [
        {"status": status, "badge": BADGES[status], "meaning": meaning}
        for status, meaning in _BADGE_MEANINGS.items()
        if status in used
    ]
    return {"lines": [_who_played(part), _RANGES], "badges": badges}
