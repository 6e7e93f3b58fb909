"""The page on whether the extra tile pays for the lead."""

from collections.abc import Mapping, Sequence

from playtest.reports.findings.badges import EFFECT, stated
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import listed
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.monkey.lead.measure import EdgePart
from playtest.reports.statistics.claims import Claim
from playtest.reports.statistics.rows import where
from playtest.reports.studies.headlines.words import pairing_note
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.options import opening_hands

_PARTS = {"lead": "the lead, with equal hands", "extra_tile": "the hands as dealt", "together": "both together"}


def _how_many(first: int, others: list[int]) -> str:
    if first >= max(others):
        return "more"
    return "fewer" if first <= min(others) else "a different number of"


def _findings(claims: Mapping[tuple[int, str], Claim], rules: Rules, bots: Bots) -> list[Finding]:
    first, *others = opening_hands(rules)
    subjects = {"lead": f"With {rules.players} players and equal hands, making the first play"}
    if set(others) != {first}:
        against = others[0] if len(set(others)) == 1 else listed(others)
        subject = f"With {rules.players} players, being dealt {_how_many(first, others)} tiles,"
        subjects["extra_tile"] = f"{subject} as the first player is ({first} against {against}),"
    return [
        stated(claims[rules.players, part], subject, EFFECT, titles=bots.titles) for part, subject in subjects.items()
    ]


def _row(part: EdgePart) -> Row:
    keys = {"players": part.rules.players, "strategy": part.strategy, "part": part.part, "label": _PARTS[part.part]}
    return {**keys, **part.estimate.row(), "reference": 0.0, "unit": RATE}


def page(request: Request, parts: Sequence[EdgePart], claims: Mapping[tuple[int, str], Claim]) -> Section:
    bots, leads = request.bots, where(parts, part="lead")
    rows = bots.titled([_row(each) for each in parts])
    first, *later = (_findings(claims, each.rules, bots) for each in where(leads, strategy=bots.main.name))
    templates = ("$label", "$level play", "$players players")
    title, axis = "Where the first player's edge comes from", "first player's extra wins in 100"
    return Section(
        "lead",
        "Does the extra tile pay for the lead?",
        first[::-1],
        rows,
        Chart("rows", title, axis, *templates, reference="no effect", only={"strategy": bots.shown}),
        method=(
            "Each deal is played with the hands as dealt and with equal hands."
            f" {pairing_note([each.variance_saved for each in leads])}"
        ),
        advice="Weigh any change to the opening hands against what the lead is worth.",
        listing=listing_by_players(rows_where(rows, strategy=bots.main.name), "$label", "extra wins in 100"),
        details=[finding for each in later for finding in each],
        joins="first-player",
    )
