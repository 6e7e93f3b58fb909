"""One proof for each way of being confidently wrong."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from scipy import stats as reference
from support import PIG, document, job_for, rows_of

from playtest import reports
from playtest.reports import ranking, readings
from playtest.reports.experiment import Experiment
from playtest.reports.findings import DEPENDS, HOLDS, UNCONFIRMED, effect_across_levels
from playtest.reports.lab import Lab, Request
from playtest.reports.monkey.bombs import swapping
from playtest.reports.stats import Estimate, paired_rate, quantile, quotient, seat_gaps, verdict, wilson, worst_gap
from playtest.reports.summary import play_summary, summarise
from playtest.reports.tokyo.offers import Offers
from playtest.reports.tokyo.prices import break_even
from playtest.simulator.monkey.state import SAME_TILE
from playtest.simulator.rules import load_rules
from playtest.simulator.runner import Runner

BRAWLERS_FIRST_SEAT = 0.43188


@pytest.fixture
def lab_for():
    with Runner(1) as runner:
        yield lambda rules, seed=1, **asked: Lab(Request(rules, **asked), seed, runner, lambda share: None)


@pytest.mark.parametrize(("hits", "games"), [(10, 10), (0, 1), (3, 7), (540, 1000)])
def test_wilson_agrees_with_scipy(hits, games):
    expected = reference.binomtest(hits, games).proportion_ci(method="wilson")
    assert (wilson(hits, games).low, wilson(hits, games).high) == pytest.approx(tuple(expected))


def test_ten_wins_of_ten():
    assert (round(wilson(10, 10).low, 2), wilson(10, 10).high) == (0.72, 1)


def test_a_like_for_like_swap_changes_nothing():
    job = job_for("monkey", "planner")
    plain, swapped = rows_of(job, 3000), rows_of(swapping(job, 1, SAME_TILE), 3000)
    assert swapped["swaps"].mean() > 0.9
    assert (plain["winner"] == swapped["winner"]).all()


def test_a_strategy_against_its_clone_gets_an_equal_share():
    table = reports.tournament("tokyo", players=3, strategies=["balanced", "balanced"], games=3000, seed=1)
    assert ((table["low"] < 1 / 3) & (table["high"] > 1 / 3)).all()
    assert [row["rank"] for row in table.attrs["ranking"]] == [1, 1]


def test_the_same_play_under_two_names_differs_by_exactly_zero(lab_for):
    job, experiment = job_for("tokyo", "casual"), Experiment()
    renamed = dataclasses.replace(job, players=tuple(dataclasses.replace(each, name="twin") for each in job.players))
    difference = experiment.read(job, readings.seat_won, 0) - experiment.read(renamed, readings.seat_won, 0)
    lab_for(job.rules, games=2000).play([experiment], 1)
    assert len(experiment.task.jobs) == 2
    assert experiment.mean(difference).value == 0


def test_a_paired_interval_comes_from_the_per_deal_differences(lab_for):
    jobs, experiment = [job_for("monkey", "greedy", first_hand=tiles) for tiles in (5, 6)], Experiment()
    difference = experiment.read(jobs[0], readings.seat_won, 0) - experiment.read(jobs[1], readings.seat_won, 0)
    lab_for(jobs[0].rules, games=5000).play([experiment], 1)
    expected = reference.ttest_rel(*(1.0 * (rows_of(job, 5000)["winner"] == 0) for job in jobs)).confidence_interval()
    assert (experiment.mean(difference).low, experiment.mean(difference).high) == pytest.approx(
        tuple(expected), abs=2e-5
    )


def test_playing_to_a_precision_keeps_its_coverage(lab_for):
    base, covered = job_for("tokyo", "brawler", players=2, cards=False), 0
    for seed in range(1000):
        job = dataclasses.replace(base, seed=seed)
        summary = summarise(job, play_summary(lab_for(job.rules, seed, precision=0.04), job))
        first = wilson(round(summary["seats"][0]["win_rate"] * summary["games"]), summary["games"])
        assert first.margin <= 0.04
        covered += first.low <= BRAWLERS_FIRST_SEAT <= first.high
    assert covered >= 930


@pytest.mark.parametrize("pairs", [5, 40, 2000])
def test_paired_rates_cover_the_truth_even_in_small_samples(pairs):
    draws = np.random.default_rng(1).multinomial(pairs, [0.08, 0.03, 0.89], 1000)
    assert (
        sum((rate := paired_rate(gains, losses, pairs)).low <= 0.05 <= rate.high for gains, losses, _ in draws) >= 930
    )


def test_seat_intervals_hold_together():
    draws = np.random.default_rng(1).multinomial(3000, [1 / 8] * 8, 1000)
    assert sum(worst_gap(seat_gaps(wins.tolist())).low == 0 for wins in draws) >= 930


def test_ratios_break_even_prices_and_quantiles_cover_the_truth():
    luck, covered = np.random.default_rng(1), np.zeros(3)

    def noisy(truth):
        value = luck.normal(truth, 1)
        return Estimate(value, value - 1.96, value + 1.96, 1)

    for _ in range(1000):
        median = quantile(np.bincount(luck.geometric(0.02, 300)), 0.5)
        estimates = (
            (quotient(noisy(6), noisy(12)), 0.5),
            (break_even(3, noisy(8), 6, noisy(-4)), 5),
            (median, reference.geom.median(0.02)),
        )
        covered += [estimate.low <= truth <= estimate.high for estimate, truth in estimates]
    assert (covered >= 930).all()


def test_a_deck_of_blanks_raises_a_flag_about_once_in_twenty(lab_for):
    Path("blanks.csv").write_text("name,cost,type\n" + "".join(f"blank {number},0,discard\n" for number in range(66)))
    rules, flags, noise = load_rules("tokyo", deck="blanks.csv", players=2, points_to_win=8), 0, 0
    for seed in range(100):
        lab = lab_for(rules, seed, games=200)
        offers = Offers(lab, rules, lab.player("random"), [card.id for card in rules.deck])
        lab.play([offers.experiment], 1)
        flags += any(offers.effect(card).sign for card in offers.offered)
        noise += any(offers.effect(card).value for card in offers.offered)
    assert noise == 100
    assert flags <= 8


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-1, 1.9, "fair"),
        (0.5, 1, "fair"),
        (2.1, 3, "unfair"),
        (-4, -2.1, "unfair"),
        (1, 3, "undecided"),
        (-3, 3, "undecided"),
    ],
)
def test_verdicts(low, high, expected):
    assert verdict(Estimate((low + high) / 2, low, high, 1), 2) == expected


@pytest.mark.parametrize(
    ("effects", "status"),
    [((5, 9, 4), HOLDS), ((5, -5, 4), DEPENDS), ((9, 0, 9), DEPENDS), ((5, 9), UNCONFIRMED), ((0, 0.5, -0.5), HOLDS)],
)
def test_a_finding_is_marked_by_its_skill_levels(effects, status):
    levels = {f"level {index}": Estimate(effect, effect - 1, effect + 1, 1) for index, effect in enumerate(effects)}
    assert effect_across_levels("", levels, 2).status == status


def test_the_bot_not_the_game():
    result = document("study", "tokyo", "first-player", "-p", 2, "--set", "cards=false", "-n", 20_000, "--seed", 1)
    first = {row["strategy"]: row for row in result["table"] if row["seat"] == 0}
    assert first["brawler"]["high"] < 0.5 < first["perfect"]["low"]
    assert first["perfect"]["low"] < first["perfect"]["exact"] < first["perfect"]["high"]
    assert "depends on who plays" in result["findings"][0]


def test_games_without_a_winner_stay_in_the_denominator():
    summary = document("run", "tokyo", "--set", "max_turns=25", "-n", 2000)
    assert summary["no_winner"]["unfinished"] > 200
    assert sum(seat["win_rate"] for seat in summary["seats"]) + sum(
        summary["no_winner"].values()
    ) / 2000 == pytest.approx(1)


def test_a_game_that_nobody_wins_is_not_called_fair():
    assert set(
        reports.study(
            PIG, "first-player", players=2, strategies="cautious:hold_at=200", settings={"goal": 200}, games=3, seed=1
        )["verdict"]
    ) == {"undecided"}
    assert verdict(worst_gap(seat_gaps([0, 0])), 0.02) == "undecided"


def test_rock_paper_scissors_and_a_clone():
    plays = ["rock", "paper", "scissors", "rock", "dud"]
    wins = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock"), *((each, "dud") for each in plays[:3])}
    rate = [[0.5 + 0.3 * (((one, other) in wins) - ((other, one) in wins)) for other in plays] for one in plays]
    matrix = {
        (i, j): Estimate(rate[i][j], rate[i][j] - 0.01, rate[i][j] + 0.01, 1)
        for i in range(5)
        for j in range(5)
        if i != j
    }
    assert ranking.clone_groups(matrix, 5, 0.5) == [[0, 3], [1], [2], [4]]
    assert [0, 2, 1] in ranking.cycles(ranking.beats(matrix, 0.5), 5)

    def nash(members):
        return ranking.nash_mixture(np.array([[rate[i][j] - rate[j][i] for j in members] for i in members]))

    def alpha(members):
        return ranking.alpha_rank(lambda one, other, seats: rate[members[one]][members[other]], len(members), 3)

    for mixture in (nash, alpha):
        assert mixture([0, 1, 2, 4]) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=1e-6)
        assert ranking.rank_in_tiers(mixture, [0, 1, 2, 4]) == [[0, 1, 2], [4]]
