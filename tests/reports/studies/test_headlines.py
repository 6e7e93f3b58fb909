"""A scorecard claims no more than its pages. The measurements are stored ones, from reports on the built-in games."""

import dataclasses

from playtest.reports.commands.plans import GamePlan, facts_of
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.monkey import bombs
from playtest.reports.output.document import document
from playtest.reports.output.result import Part, Result
from playtest.reports.statistics.claims import DEPENDS
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies import seats
from playtest.reports.workbench.candidates import Candidate, Tryout
from playtest.reports.workbench.fix_pages import balance_section
from playtest.reports.workbench.fix_verdicts import Found
from playtest.reports.workbench.fixes import Fix, gap_of
from playtest.reports.workbench.proposals import proposal
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.monkey.state import BOMB

# Each is the first seat's wins in 100 and their margin, by the number of players and the strategy.
TOKYO = {
    2: {"master": (58.5, 1.1), "balanced": (56.9, 0.7), "casual": (54.3, 0.7), "brawler": (43.1, 0.5)},
    4: {"master": (31.6, 2.0), "balanced": (33.3, 1.1), "casual": (31.4, 1.1), "brawler": (25.2, 0.7)},
    5: {"master": (23.1, 0.7), "balanced": (26.7, 1.2), "casual": (24.5, 1.2), "brawler": (20.1, 0.8)},
}
TOKYO_WITH_THE_FIX = {
    2: {"master": (53.0, 1.0), "casual": (51.6, 0.8)},
    4: {"master": (27.8, 1.7), "casual": (26.0, 0.9)},
    5: {"master": (22.7, 1.2), "casual": (20.6, 1.0)},
}
# Each is a bomb's extra wins in 100 and their margin, by seat and strategy, with two players.
BOMBS = {
    0: {"master": (6.3, 1.0), "casual": (5.1, 1.1)},
    1: {"master": (9.5, 1.0), "casual": (5.4, 1.1)},
}


def in_100(value, margin):
    return Estimate(value, value - margin, value + margin, 10_000) * 0.01


def seatings(first_seats, decided=1):
    """The later seats share the rest equally."""
    found = []
    for players, levels in first_seats.items():
        for strategy, (first, margin) in levels.items():
            shares = [in_100(first, margin), *[in_100((100 - first) / (players - 1), margin)] * (players - 1)]
            found.append(Seating(players, strategy, [Standing(each, each, 1 / players, decided) for each in shares]))
    return found


def laid_out(request, *sections):
    """Return the game's part of the document. A report has a scorecard only if it has several headlines."""
    sections = [*sections, dataclasses.replace(sections[0], name="again", recommendations=[])]
    part = Part(request.game.name, request.game.title, facts_of(GamePlan(request, ()), {}, 0, ()), sections)
    return document(Result("Report", "", 1, "1", [part], True), {})["games"][0]


def tokyo_with_its_fix(decided=1):
    request, before = Request(load_rules("tokyo"), tuple(TOKYO)), seatings(TOKYO, decided)
    originals, after, names = request.rule_sets(), seatings(TOKYO_WITH_THE_FIX), ["master", "casual"]
    change = proposal(originals[-1].changed({"start_energy": list(range(6))}), originals)
    candidate = Candidate(change, gap_of(request.bots, change, after, names), 0)
    fix = Fix(candidate, [Tryout(each, in_100(0, 0), None, None) for each in after], [], candidate)
    fix_page = balance_section(Found(request, names, [fix], before), ["fix.toml"])
    return laid_out(request, seats.page(request, seats.measure.SeatResults(before)), fix_page)


def test_the_scorecard_says_that_going_first_is_a_handicap_between_beginners():
    game = tokyo_with_its_fix()
    line, answer = game["scorecard"]["tiles"][0]["line"], game["pages"][0]["answer"]
    assert [line[key] for key in ("text", "because", "badge")] == [answer[key] for key in ("text", "because", "badge")]
    assert line["text"].startswith("In best play, going first is an advantage with 2, 4 and 5 players.")
    assert line["status"] == DEPENDS
    assert "For beginner play with 2 players, it is even the other way round." in line["because"]


def test_a_fix_is_recommended_only_for_the_counts_at_which_it_was_confirmed():
    game = tokyo_with_its_fix()
    (change,) = game["scorecard"]["changes"]
    assert change["sentence"].startswith("With 2 or 4 players: Each monster starts with 1 energy for every")
    assert change["today"] == "Every monster starts with 0 energy."
    assert "It is not shown to help with 5 players." in change["effect"]
    assert "No rule that we tried is shown to be fully fair" in game["pages"][1]["answer"]["text"]


def test_the_first_seats_wins_and_its_fair_share_have_one_value_on_every_page():
    game = tokyo_with_its_fix(decided=0.996)
    page, (change,) = game["pages"][0], game["scorecard"]["changes"]
    assert "wins 31.6 games in 100 (29.6 to 33.6), where 25 would be fair" in page["answer"]["text"]
    assert page["table"]["lines"][1][:4] == ["4 players", "unfair", "25", "31.6 \u00b12.0"]
    assert "go from 32 to 28" in change["effect"]
    assert game["scorecard"]["tiles"][0]["bars"][1]["value"]["text"] == "32"


def bomb_tile(worths):
    request = Request(load_rules("monkey"))
    rows = [
        bombs.measure.TileValue(2, strategy, seat, (BOMB,), in_100(*figure), in_100(0, 1))
        for seat, levels in worths.items()
        for strategy, figure in levels.items()
    ]
    claims = bombs.judge.judge(rows, "master", request.tolerance)
    return laid_out(request, *bombs.words.pages(request, bombs.measure.TileValues(rows, {}, 0), claims))["scorecard"][
        "tiles"
    ][0]


def test_a_bombs_worth_is_given_for_each_seat():
    tile = bomb_tile(BOMBS)
    assert tile["verdict"] == "Worth having"
    assert "+6.3 wins in 100 for the first player and +9.5 for the second" in tile["line"]["text"]


def test_bombs_are_not_called_worth_having_on_the_strength_of_one_seat():
    tile = bomb_tile({**BOMBS, 0: {"master": (0.5, 1.0)}})
    assert tile["verdict"] == "Help some seats"
    assert "matters little for the first player" in tile["line"]["text"]
