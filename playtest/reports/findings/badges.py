"""Putting a claim into words, with the badge that says whether it is true at other skill levels too.

No badge is made anywhere else.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.prose import capitalised, listed, number, wins
from playtest.reports.findings.sections import Finding
from playtest.reports.statistics.claims import DEPENDS, PARTLY, Claim, Position
from playtest.reports.statistics.rows import Measured, where

CASUAL = "casual"
"""This level stands for most tables, and so is always given beside the quoted one."""
_MOST_NAMED, _LONGEST_NAMES = 5, 55

Titles = Mapping[str, str]
"""It has what sentences call each skill level, by its strategy's name. The strongest comes first."""


@dataclass(frozen=True)
class Wording:
    """These are the verdicts for the four places where a claim's interval can lie."""

    above: str
    below: str
    inside: str
    unclear: str
    slightly: tuple[str, str] | None = None
    """These are for an unclear effect that is surely above zero, or surely below."""

    def of(self, claim: Claim) -> str:
        if claim.side == Position.UNCLEAR and self.slightly and claim.estimate.sign:
            return self.slightly[claim.estimate.sign < 0]
        return (self.above, self.below, self.inside, self.unclear)[claim.side]


EFFECT = Wording(
    "helps",
    "hurts",
    "matters little",
    "is not shown to help or to hurt",
    ("helps, but perhaps only a little", "hurts, but perhaps only a little"),
)


def _in_order(levels: Iterable[str], titles: Titles) -> list[str]:
    order = list(titles)
    return sorted(levels, key=lambda level: order.index(level) if level in order else len(order))


def _play(levels: Iterable[str], titles: Titles) -> str:
    return f"{listed([titles.get(level, level) for level in _in_order(levels, titles)])} play"


def _doubt(claims: Mapping[str, Claim], titles: Titles, named: Callable[[Sequence[str]], str]) -> str:
    """Say for whom some claims are not so. `named` words some of them as in "with 2 players", or gives ""."""
    sentences = []
    for template, is_reversed in (("This is not so for {}.", False), ("For {}, it is even the other way round.", True)):
        parts_by_level: dict[str, list[str]] = {}
        for part, claim in claims.items():
            for level in claim.against if claim.side != Position.UNCLEAR else ():
                if (level in claim.reversing) == is_reversed:
                    parts_by_level.setdefault(level, []).append(part)
        levels_by_parts: dict[str, list[str]] = {}
        for level in _in_order(parts_by_level, titles):
            levels_by_parts.setdefault(named(parts_by_level[level]), []).append(level)
        if cases := [f"{_play(levels, titles)} {parts}".strip() for parts, levels in levels_by_parts.items()]:
            sentences.append(template.format(", or for ".join(cases)))
    differing = {level for claim in claims.values() if claim.side == Position.UNCLEAR for level in claim.against}
    if differing and not sentences:
        sentences.append(f"The answer differs between {_play(differing, titles)}.")
    return " ".join(sentences)


def _has_a_badge(claim: Claim) -> bool:
    """Where there is no verdict, and no level gives one against another's, there is nothing to confirm."""
    return claim.side != Position.UNCLEAR or bool(claim.against)


def _by_level(claim: Claim, titles: Titles, factor: float) -> list[list[str]]:
    signed, rows = claim.band.least < 0 or claim.band.most == 0, []
    for level in _in_order(claim.levels, titles):
        estimate = claim.levels[level] * factor
        text = f"{number(estimate.value, signed=signed)} \u00b1{number(estimate.margin)}".removesuffix(" \u00b10.0")
        if level != claim.quoted and claim.side != Position.UNCLEAR:
            text += ", agrees" if level in claim.agreeing else ", disagrees" if level in claim.against else ", unsure"
        rows.append([_play([level], titles), text])
    return rows if rows[1:] else []


def stated(
    claim: Claim,
    subject: str,
    wording: Wording,
    evidence: str = "",
    *,
    titles: Titles,
    factor: float | None = 100,
    unit: str = "",
) -> Finding:
    """Say the claim: the subject, the verdict, and then the evidence, which must add figures and no judgement.

    By default the evidence is the quantity as a change in wins. Each level's figure is multiplied by `factor` for the
    small table. With None there is no table, since the page has those figures elsewhere. With a `unit`, a level that
    disagrees is told by its own figure.
    """
    text = f"{subject} {wording.of(claim)}" + (evidence or f": {wins(claim.estimate)}.")
    status = claim.status if _has_a_badge(claim) else ""
    table = _by_level(claim, titles, factor) if factor else []
    doubt = _doubt({"": claim}, titles, lambda _: "")
    if doubt and unit and factor:
        figures = [
            f"{number(factor * claim.levels[level].value, 0)} {unit} in {_play([level], titles)}"
            for level in _in_order(claim.against, titles)
        ]
        doubt = f"It is about {listed(figures)}."
    return Finding(text, status, doubt, table)


def _are_short(names: Sequence[str]) -> bool:
    return sum(map(len, names[:_MOST_NAMED])) <= _LONGEST_NAMES


def jointly(
    text: str,
    parts: Mapping[str, Claim],
    titles: Titles,
    named: Callable[[Sequence[str]], str] | None = None,
    dissent: str = "",
) -> Finding:
    """Sum up several claims. The sentence holds only if all of them do, and depends on who plays if any does.

    `named` words some of the parts, as in "with 2 and 3 players". Without it, they go by their own names. A `dissent`
    says how other levels disagree, in place of saying only that they do.
    """
    judged = {name: claim for name, claim in parts.items() if _has_a_badge(claim)}
    statuses = {claim.status for claim in judged.values()}
    doubt = _doubt(judged, titles, named if named and len(parts) > 1 else lambda _: "")
    if doubt and not named and len(parts) > 1:
        names = [name for name, claim in judged.items() if claim.against]
        which = listed(names, _MOST_NAMED) if _are_short(names) else f"{len(names)} of them"
        levels = {level for claim in judged.values() for level in claim.against}
        who = "another skill level" if len(levels) > 1 else _play(levels, titles)
        doubt = f"For {which}, {who} disagrees."
    doubt = dissent or doubt
    if len(statuses) <= 1:
        return Finding(text, next(iter(statuses), ""), doubt)
    confirmed = [name for name, claim in judged.items() if claim.is_confirmed]
    if confirmed and (named or _are_short(confirmed)):
        which = named(confirmed) if named else f"for {listed(confirmed, _MOST_NAMED)}"
        if named and not doubt and (others := [name for name in judged if name not in confirmed]):
            doubt = f"{capitalised(named(others))}, too few skill levels confirm it, but none denies it."
        levels = {level for name in confirmed for level in judged[name].agreeing if level != judged[name].quoted}
        who = "Other skill levels confirm" if len(levels) > 1 else f"{capitalised(_play(levels, titles))} confirms"
        doubt = f"{who} this {which}. {doubt}".strip()
    return Finding(text, DEPENDS if DEPENDS in statuses else PARTLY, doubt)


def casual_beside(rows: Iterable[Measured], quoted: str) -> list[Measured]:
    """Return casual play's rows, unless that is the level which is quoted."""
    return [] if quoted == CASUAL else where(rows, strategy=CASUAL)
