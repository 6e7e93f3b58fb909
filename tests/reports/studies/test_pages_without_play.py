"""A study is judged and worded from rows alone. These rows are made up, and no game is played."""

import dataclasses
from types import SimpleNamespace

import pytest

from playtest.reports.decks.cards import judge as cards
from playtest.reports.measure.contests import Matchup
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.measure.yardsticks import yardsticks_for
from playtest.reports.statistics.intervals import wilson
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies import seats, skill
from playtest.reports.studies.tension import judge as tension
from playtest.reports.tabletop.plans import judge as plans
from playtest.reports.tabletop.plans.measure import TriedPlan, _mainstays
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.tabletop.plans.lines import Line, Plan, Preference

CHIPS = Objective(unit="chips", most_paid=2)


def request_for(objective):
    rules = load_rules("monkey")
    return Request(dataclasses.replace(rules, game=dataclasses.replace(rules.game, objective=objective)))


def won(count, games, objective):
    return Standing(wilson(count, games), wilson(count, games), 0.5, 1, objective)


def paid(share):
    gain = Estimate(share, share - 0.005, share + 0.005, 1000)
    return Standing(gain, gain, 0, 1, CHIPS)


def seat_page(objective, standings):
    found = seats.measure.SeatResults([Seating(2, "master", standings)])
    return seats.page(request_for(objective), found)


@pytest.mark.parametrize(
    ("wins", "games", "teams", "answer", "score"),
    [
        (6000, 10_000, (), "going first is an advantage with 2 players. The first player wins 60.0", "Unfair"),
        (4000, 10_000, (0, 1), "going first is a handicap with 2 players. The first team wins 40.0", "Unfair"),
        (5000, 10_000, (), "the seats are fair with 2 players.", "Fair"),
        (55, 100, (), "it is not clear yet whether the seats are fair with 2 players.", "Not clear yet"),
    ],
)
def test_the_seats_page_and_its_scorecard_give_one_verdict(wins, games, teams, answer, score):
    objective = Objective(teams)
    page = seat_page(objective, [won(wins, games, objective), won(games - wins, games, objective)])
    assert page.findings[0].text.startswith(f"In best play, {answer}")
    assert page.score.verdict == score


def test_payouts_are_told_in_their_own_unit():
    standings = [paid(0.05), paid(-0.05)]  # of the 2 chips that can be paid
    assert "The first player gains +10.0 chips in 100 games" in seat_page(CHIPS, standings).findings[0].text


@pytest.mark.parametrize(("wins", "place"), [(5001, "less skill than every"), (9999, "more skill than every")])
def test_skill_is_told_as_a_place_among_the_other_games(wins, place):
    request, step = request_for(Objective()), Matchup(2, "master", "planner", won(wins, 10_000, Objective()))
    ladder = skill.measure.Ladder([step], [step], handicaps=[step] * 3)
    judged = skill.judge.judge(ladder, request.tolerance, yardsticks_for(request.game))
    assert place in skill.words.page(request, [judged]).findings[0].text


def test_bots_that_were_named_with_the_strongest_first_give_no_verdict_on_the_game():
    request, step = request_for(CHIPS), Matchup(2, "greedy", "planner", paid(-0.2))
    ladder = skill.measure.Ladder([step], [step])
    page = skill.words.page(request, [skill.judge.judge(ladder, 0.02, are_named=True)])
    assert (page.score.verdict, "weakest first" in page.advice) == ("Bots out of order", True)


@pytest.mark.parametrize(
    ("best", "other", "verdict"),
    [
        ((0.40, 0.02), (0.20, 0.02), plans.NOT_ENOUGH),
        ((0.40, 0.02), (0.30, 0.40), plans.NOT_CLEAR),
        ((0.01, 0.01), (0.01, 0.01), plans.NONE_FOUND),
    ],
)
def test_no_plan_is_said_to_be_enough_only_if_a_good_one_was_found_and_all_fall_short(best, other, verdict):
    def tried(wins, margin):
        rate = Estimate(wins, wins - margin, wins + margin, 1000)
        matchup = SimpleNamespace(standing=Standing(rate, rate, 0.5))
        return TriedPlan(None, None, [matchup, matchup])

    assert plans.judge([tried(*best), tried(*other)], 0.02).verdict == verdict


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.40, 0.48, "Decided early"),
        (0.60, 0.70, "Decided before the end"),
        (0.73, 0.82, "Open for most of the game"),
        (0.76, 0.82, "Open until late"),
    ],
)
def test_a_game_is_open_until_late_only_if_it_surely_is_for_three_quarters(low, high, verdict):
    found = SimpleNamespace(decided=Estimate((low + high) / 2, low, high, 1000), upset=None)
    assert tension.judge(found, []).verdict == verdict


@pytest.mark.parametrize(("casual_limit", "agrees"), [(0.13, True), (0.18, False)])
def test_each_level_holds_a_card_to_its_own_limit(casual_limit, agrees):
    def value(strategy, worth, limit):
        estimate, record = Estimate(worth, worth - 0.01, worth + 0.01, 1000), SimpleNamespace(copies_each=1)
        return SimpleNamespace(
            strategy=strategy, estimate=estimate, limit=limit, limit_for_a_copy=limit, trial="forbid", record=record
        )

    best, casual = value("master", 0.20, 0.18), value("casual", 0.15, casual_limit)
    claim = cards._claim(best, "too cheap", [best, casual])
    assert ("casual" in claim.agreeing, "casual" in claim.against) == (agrees, not agrees)


def test_other_plans_do_without_the_options_of_the_commonest_question_that_has_enough():
    orders = {"play": "ab", "buy": "cdef", "scrap": "ghijkl"}  # a plan has the commonest question first
    lines = [
        Line(Preference(question, number, option, ord(option)))
        for number, (question, options) in enumerate(orders.items())
        for option in options
    ]
    assert [each.label for each in _mainstays(Plan(tuple(lines)))] == ["c", "d", "e"]
