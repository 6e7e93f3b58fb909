"""A badge tests its own sentence."""

import ast
import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from playtest.reports.findings.badges import Wording, jointly, stated
from playtest.reports.statistics.claims import DEPENDS, HOLDS, UNCONFIRMED, Band, Claim
from playtest.simulator.batch.estimates import Estimate

PRICE = Wording("too cheap", "too dear", "about right", "not clear yet")


def claim(*effects, margin=1):
    """In wins per 100, with a tolerance of 2. The first level is quoted."""
    levels = {
        f"level {index}": Estimate(effect, effect - margin, effect + margin, 1) * 0.01
        for index, effect in enumerate(effects)
    }
    return Claim(levels, "level 0", Band.around(0.02))


def said(claim):
    return stated(claim, "It is", PRICE)


@pytest.mark.parametrize(
    ("effects", "margin", "verdict", "status"),
    [
        ((5, 9, 4), 1, "too cheap", HOLDS),
        ((-5, -9, -4, -2), 1, "too dear", HOLDS),
        ((5, -5, 4), 1, "too cheap", DEPENDS),
        ((9, 0, 9, 9), 1, "too cheap", DEPENDS),
        ((5, 9), 1, "too cheap", UNCONFIRMED),
        ((9, 1.5, 1.4), 1, "too cheap", UNCONFIRMED),
        ((9, 1.5, 1.4), 0.4, "too cheap", DEPENDS),
        ((0.6, 0.5, 0.7), 0.3, "about right", HOLDS),
        ((0, 0, 0), 3, "not clear yet", UNCONFIRMED),
        ((2, 9, 9, 9), 1, "not clear yet", UNCONFIRMED),
        ((2, 9, -9), 1, "not clear yet", DEPENDS),
    ],
)
def test_the_verdict_and_its_badge(effects, margin, verdict, status):
    finding = said(claim(*effects, margin=margin))
    assert (finding.text.partition(":")[0], finding.status) == (f"It is {verdict}", status)


@given(st.lists(st.integers(-8, 8), min_size=1, max_size=5), st.sampled_from([0.5, 1.5, 3.5]))
def test_a_sentence_holds_only_if_three_levels_would_say_it_themselves(effects, margin):
    whole = claim(*effects, margin=margin)
    own = [PRICE.of(claim(effect, margin=margin)) for effect in effects]
    if whole.status == HOLDS:
        assert own.count(PRICE.of(whole)) >= 3
        assert set(own) - {"not clear yet"} == {PRICE.of(whole)}


def test_a_level_that_is_clearly_apart_is_named_with_its_figure():
    assert "The figure is +3.5 \u00b11.0 for level 2." in said(claim(9, 8.5, 3.5)).because
    assert "The figure" not in said(claim(9, 8.5, 7.5)).because


def test_casual_play_is_always_given_beside_the_quoted_level():
    alike = claim(9, 9, 9)
    with_casual = dataclasses.replace(alike, levels={**alike.levels, "casual": alike.levels["level 1"]})
    assert "The figure is +9.0 \u00b11.0 for casual." in said(with_casual).because


def test_a_summary_has_a_badge_only_if_every_part_has_it():
    sure, doubtful = claim(9, 9, 9), claim(9, 9)
    assert jointly("Both.", {"2": sure, "3": sure}, " players").status == HOLDS
    mixed = jointly("Both.", {"2": sure, "3": doubtful}, " players")
    assert mixed.status == ""
    assert "holds with 2 players and is not confirmed with 3 players" in mixed.because


def test_only_claims_make_badges():
    def gives_a_status(node):
        is_finding = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Finding"
        return is_finding and len(node.args) + sum(bool(keyword.arg) for keyword in node.keywords) > 1

    sources = (ROOT / "playtest").rglob("*.py")
    makers = [path.name for path in sources if any(map(gives_a_status, ast.walk(ast.parse(path.read_bytes()))))]
    assert makers == ["badges.py"]
