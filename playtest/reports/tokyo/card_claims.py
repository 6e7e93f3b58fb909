"""What is said of one card."""

from collections.abc import Sequence

from playtest.reports.findings.claims import Band, Claim, Wording, by_level
from playtest.reports.findings.prose import number, wins, with_range
from playtest.reports.findings.sections import Finding, Row, rows_where
from playtest.reports.measure.card_record import (
    ABOUT_RIGHT,
    BLANK,
    HARDLY_EVER,
    SITUATIONAL,
    TOO_CHEAP,
    TOO_DEAR,
    UNCLEAR,
    WORTHLESS,
)
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import estimate_in, round_up

WORTH_AXIS = "extra wins in 100 from being able to buy it"


def _second_price(row: Row) -> str:
    cost, verdict = row["second_cost"], row["second_verdict"]
    if cost is None:
        return ""
    if verdict is None:
        return f" At {cost} it was never face up."
    there = f"{number(100 * row['at_second_cost'], signed=True)}"
    if row["break_even"] is not None:
        limit = with_range(estimate_in(row, "break_even"))
        return f" At {cost} it is {there}, and it is too cheap below about {limit}."
    if verdict == WORTHLESS:
        return " Even for nothing, it is hardly ever bought."
    if verdict == row["verdict"]:
        return f" It is still {verdict} at {cost}, at {there}."
    return f" At {cost} it is {there}" + ("." if verdict == UNCLEAR else f", and {verdict}.")


def _evidence(row: Row, request: Request) -> str:
    taken = f"taken at {100 * row.get('pick_rate', 0):.0f} offers in 100" if row["buy_rate"] else "never bought"
    taken = taken if row["reach_rate"] else "never within reach"
    if row["verdict"] == TOO_DEAR and row["buy_rate"]:
        taken = f"within reach in {100 * row['reach_rate']:.0f} of 100 games that show it, then {taken}"
    text = f": it is {taken}, and being able to buy it is worth {wins(estimate_in(row))}"
    bound, precision = max(row["high"], -row["low"]), request.precision
    if bound <= request.tolerance and row["verdict"] in (ABOUT_RIGHT, BLANK):
        bound = 100 * precision if precision and bound <= precision else round_up(100 * bound)
        return f"{text}, so it has no effect beyond {bound:g} wins in 100."
    if row["verdict"] == SITUATIONAL and "wanted" in row:
        return f"{text}, or {wins(estimate_in(row, 'wanted'))} when it is taken."
    return f"{text}.{_second_price(row)}"


def card_claim(row: Row, rows: Sequence[Row], request: Request) -> Claim:
    """That a card is too dear is a claim about how often it is bought. Any other is about its worth."""
    same, verdict = rows_where(rows, players=row["players"], card=row["card"]), row["verdict"]
    subject, evidence = f"{row['name']} at {row['cost']} is", _evidence(row, request)
    if verdict in (TOO_DEAR, WORTHLESS):
        picks, band = {each["strategy"]: estimate_in(each, "buy_rate") for each in same}, Band(HARDLY_EVER, 1)
        wording = Wording("", verdict, "", "")
        return Claim(
            subject, wording, picks, row["strategy"], band, evidence, quantity="In 100 showings, the number bought"
        )
    wording = Wording(TOO_CHEAP, "", verdict, verdict)
    return Claim(subject, wording, by_level(same), row["strategy"], Band(-1, request.tolerance), evidence)


def blank_finding(row: Row, request: Request) -> Finding:
    return Finding(f"{row['name']} at {row['cost']} does nothing, so it is not priced{_evidence(row, request)}")
