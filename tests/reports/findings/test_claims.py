"""A badge tests its own sentence."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from playtest.reports.findings.badges import EFFECT, Wording, jointly, stated
from playtest.reports.findings.prose import with_players
from playtest.reports.statistics.claims import DEPENDS, HOLDS, PARTLY, UNCONFIRMED, Band, Claim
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
    return stated(claim, "It is", PRICE, titles={})


@pytest.mark.parametrize(
    ("effects", "margin", "verdict", "status"),
    [
        ((5, 9, 4), 1, "too cheap", HOLDS),
        ((-5, -9, -4, -2), 1, "too dear", HOLDS),
        ((5, -5, 4), 1, "too cheap", DEPENDS),
        ((9, 0, 9, 9), 1, "too cheap", DEPENDS),
        ((5, 9), 1, "too cheap", PARTLY),
        ((9, 1.5, 1.4), 1, "too cheap", UNCONFIRMED),
        ((9, 1.5, 1.4), 0.4, "too cheap", DEPENDS),
        ((0.6, 0.5, 0.7), 0.3, "about right", HOLDS),
        ((0, 0, 0), 3, "not clear yet", ""),
        ((2, 9, 9, 9), 1, "not clear yet", ""),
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


def test_the_small_table_has_each_levels_figure_in_the_order_of_their_titles():
    titles = {"level 0": "best", "level 3": "strong", "level 2": "regular", "level 1": "casual"}
    finding = stated(claim(9, 8.5, 2.5, -5), "It is", PRICE, titles=titles)
    assert finding.agreement == [
        ["best play", "+9.0 \u00b11.0"],
        ["strong play", "-5.0 \u00b11.0, disagrees"],
        ["regular play", "+2.5 \u00b11.0, unsure"],
        ["casual play", "+8.5 \u00b11.0, agrees"],
    ]
    assert finding.because == "For strong play, it is even the other way round."


def test_an_effect_that_is_sure_but_may_be_slight_is_never_said_to_be_in_doubt():
    assert [EFFECT.of(claim(effect)) for effect in (0.5, 1.4, 2.0, 3.5, -1.4)] == [
        "matters little",
        "helps, but perhaps only a little",
        "helps, but perhaps only a little",
        "helps",
        "hurts, but perhaps only a little",
    ]


def test_a_summary_holds_only_if_every_part_does():
    sure, alone, reversing = claim(9, 9, 9), claim(9, 2), claim(9, -9, 9)
    assert jointly("Both.", {"2": sure, "3": sure}, {}, with_players).status == HOLDS
    mixed = jointly("Both.", {"2": sure, "3": alone}, {}, with_players)
    assert mixed.status == PARTLY
    doubt = "With 3 players, too few skill levels confirm it, but none denies it."
    assert mixed.because == f"Other skill levels confirm this with 2 players. {doubt}"
    split = jointly("Both.", {"2": sure, "3": reversing}, {}, with_players)
    assert split.status == DEPENDS
    assert split.because.endswith("For level 1 play with 3 players, it is even the other way round.")


def test_only_claims_make_badges():
    def gives_a_status(node):
        is_finding = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Finding"
        return is_finding and len(node.args) + sum(bool(keyword.arg) for keyword in node.keywords) > 1

    sources = (ROOT / "playtest").rglob("*.py")
    makers = [path.name for path in sources if any(map(gives_a_status, ast.walk(ast.parse(path.read_bytes()))))]
    assert makers == ["badges.py"]
