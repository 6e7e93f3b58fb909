"""Putting a claim into words, with the badge that says whether it is true at other skill levels too.

No badge is made anywhere else.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.prose import listed, number, wins
from playtest.reports.findings.sections import Finding
from playtest.reports.statistics.claims import DEPENDS, HOLDS, UNCONFIRMED, Claim, Position
from playtest.reports.statistics.rows import Measured, where

CASUAL = "casual"
"""This level stands for most tables, and so is always given beside the quoted one."""
_MOST_NAMED, _LONGEST_NAMES = 7, 60

Title = Callable[[str], str]
"""It turns a strategy's name into what sentences call it."""


@dataclass(frozen=True)
class Wording:
    """These are the verdicts for the four places where a claim's interval can lie."""

    above: str
    below: str
    inside: str
    unclear: str

    def of(self, claim: Claim) -> str:
        return (self.above, self.below, self.inside, self.unclear)[claim.side]


EFFECT = Wording("helps", "hurts", "matters little", "may or may not matter")


def _agreement(claim: Claim, title: Title) -> str:
    def play(levels: Sequence[str]) -> str:
        return f"{listed([title(level) for level in levels])} play"

    if claim.against:
        how = "it differs between" if claim.side == Position.UNCLEAR else "it is not so for"
        return f"This depends on who plays: {how} {play(claim.against)}."
    if not claim.agreeing:
        return ""
    opening = "This holds for" if claim.status == HOLDS else "So far this is shown only for"
    text = f"{opening} {play(claim.agreeing)}."
    if unknown := [level for level in claim.levels if level not in claim.agreeing]:
        text += f" It is not clear for {play(unknown)}."
    return text


def _other_figures(claim: Claim, quantity: str, factor: float, title: Title) -> str:
    """Give casual play's figure, and that of each level which disagrees or is clearly apart from the quoted one."""
    quoted, signed = claim.estimate, claim.band.least < 0 or claim.band.most == 0
    figures = [
        f"{number(factor * estimate.value, signed=signed)} \u00b1{number(factor * estimate.margin)} for {title(level)}"
        for level, estimate in claim.levels.items()
        if estimate.low > quoted.high
        or estimate.high < quoted.low
        or level in claim.against
        or level == CASUAL != claim.quoted
    ]
    return f"{quantity} is {listed(figures)}." if figures else ""


def stated(
    claim: Claim,
    subject: str,
    wording: Wording,
    evidence: str = "",
    *,
    title: Title = str,
    quantity: str = "The figure",
    factor: float = 100,
) -> Finding:
    """Say the claim: the subject, the verdict, and then the evidence, which must add figures and no judgement.

    By default the evidence is the quantity as a change in wins. Other levels' figures are multiplied by `factor`.
    """
    text = f"{subject} {wording.of(claim)}" + (evidence or f": {wins(claim.estimate)}.")
    because = f"{_agreement(claim, title)} {_other_figures(claim, quantity, factor, title)}"
    return Finding(text, claim.status, because.strip())


def jointly(text: str, parts: Mapping[str, Claim], noun: str, title: Title = str) -> Finding:
    """Sum up several named claims. The sentence has a badge only if every one of them has that badge."""
    by_status: dict[str, list[str]] = {HOLDS: [], DEPENDS: [], UNCONFIRMED: []}
    for name, claim in parts.items():
        by_status[claim.status].append(name)
    found = {status: names for status, names in by_status.items() if names}
    if not found:
        return Finding(text)
    if list(found) == [DEPENDS]:
        levels = listed(list(dict.fromkeys(title(level) for claim in parts.values() for level in claim.against)))
        return Finding(text, DEPENDS, f"This depends on who plays: some of it is not so for {levels} play.")
    is_long = len(parts) > _MOST_NAMED or sum(map(len, parts)) > _LONGEST_NAMES
    clauses = []
    for status, names in found.items():
        clause = f"is {status}" if status == UNCONFIRMED else status
        if len(found) > 1:
            clause += f" for {len(names)} of the {len(parts)}" if is_long else f" with {listed(names)}{noun}"
        clauses.append(clause)
    return Finding(text, next(iter(found)) if len(found) == 1 else "", f"Across skill levels this {listed(clauses)}.")


def casual_beside(rows: Iterable[Measured], quoted: str) -> list[Measured]:
    """Return casual play's rows, unless that is the level which is quoted."""
    return [] if quoted == CASUAL else where(rows, strategy=CASUAL)
