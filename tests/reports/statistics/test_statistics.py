"""One proof for each way of being confidently wrong."""

import dataclasses

import numpy as np
import pytest
from scipy import stats as reference
from support import document, job_for, rows_of

from playtest import reports
from playtest.reports.commands.run_summary import play_line_up, summarise
from playtest.reports.decks.offers import Offers
from playtest.reports.decks.prices.limits import break_even
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Bench, measure_all
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.monkey.bombs.measure import swapping
from playtest.reports.statistics import ranking
from playtest.reports.statistics.intervals import quantile, quotient, sure_to_show, verdict, wilson
from playtest.reports.statistics.sample import AMOUNT, CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.reports.statistics.standings import Standing, games_to_settle, largest_gap
from playtest.simulator.batch.estimates import Estimate, critical_value, mean_of
from playtest.simulator.batch.runner import Runner
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.monkey.state import SAME_TILE
from playtest.simulator.tokyo.cards import Card

BRAWLERS_FIRST_SEAT = 0.43188


@pytest.fixture
def play():
    with Runner(1) as runner:
        yield Bench(runner).play


def seat_standings(wins, games=None):
    games, players = games or sum(wins), len(wins)
    return [
        Standing(wilson(won, games, players), wilson(won, sum(wins), players), 1 / players, sum(wins) / games)
        for won in wins
    ]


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


def test_the_same_play_under_two_names_differs_by_exactly_zero(play):
    job, experiment = job_for("tokyo", "casual"), Experiment()
    renamed = dataclasses.replace(job, players=tuple(dataclasses.replace(each, name="twin") for each in job.players))
    difference = experiment.read(job, readings.seat_won, 0) - experiment.read(renamed, readings.seat_won, 0)
    sample = play([experiment], Size(1, games=2000))[experiment]
    assert len(experiment.task.jobs) == 2
    assert sample.mean(difference, CHANGE_OF_SHARE).value == 0


def test_a_paired_interval_comes_from_the_per_deal_differences(play):
    jobs, experiment = [job_for("monkey", "greedy", first_hand=tiles) for tiles in (5, 6)], Experiment()
    difference = experiment.read(jobs[0], readings.seat_won, 0) - experiment.read(jobs[1], readings.seat_won, 0)
    found = play([experiment], Size(1, games=5000))[experiment].mean(difference, CHANGE_OF_SHARE)
    expected = reference.ttest_rel(*(1.0 * (rows_of(job, 5000)["winner"] == 0) for job in jobs)).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=2e-5)


@pytest.mark.slow
def test_playing_to_a_precision_keeps_its_coverage(play):
    base, covered = job_for("tokyo", "brawler", players=2, cards=False), 0
    for seed in range(1000):
        job = dataclasses.replace(base, seed=seed)
        summary = summarise(job, play_line_up(Request(job.rules, precision=0.04), job, play))
        first = wilson(round(summary["seats"][0]["win_rate"] * summary["games"]), summary["games"])
        assert first.margin <= 0.04
        covered += first.low <= BRAWLERS_FIRST_SEAT <= first.high
    assert covered >= 930


@pytest.mark.parametrize("pairs", [5, 40, 2000])
def test_a_mean_of_mostly_zeros_covers_the_truth_even_in_small_samples(pairs):
    draws = np.random.default_rng(1).choice([1, -1, 0], (1000, pairs), p=[0.08, 0.03, 0.89])
    assert sum((rate := mean_of(each.mean(), each.var(), pairs)).low <= 0.05 <= rate.high for each in draws) >= 930


@pytest.mark.parametrize("deals", [5, 30])
def test_deals_of_several_games_cover_the_truth_even_if_their_games_mostly_agree(deals):
    job, luck = (
        dataclasses.replace(job_for("tokyo", "brawler", "random", fixed_seats=False), paired=True),
        np.random.default_rng(1),
    )
    won = Experiment().read(job, readings.seat_won, 0)
    wins = luck.binomial(job.games_per_deal, luck.beta(0.5, 1.5, (1000, deals)))
    samples = (Sample({"deals": deals, "sums": [each.sum()], "products": [[each @ each]]}) for each in wins)
    assert sum((rate := sample.rate(won)).low <= 0.25 <= rate.high for sample in samples) >= 930


def test_seat_intervals_hold_together():
    draws = np.random.default_rng(1).multinomial(3000, [1 / 8] * 8, 1000)
    assert sum(largest_gap(seat_standings(wins.tolist())).low == 0 for wins in draws) >= 930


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
        covered += [bool(each) and each.low <= truth <= each.high for each, truth in estimates]  # none is a miss
    assert (covered >= 930).all()


def test_a_deck_of_blanks_raises_a_flag_about_once_in_twenty(play):
    blanks = tuple(Card(f"blank_{number}", f"Blank {number}", 0, False) for number in range(66))
    rules = dataclasses.replace(load_rules("tokyo", players=2, points_to_win=8), deck=blanks)
    flags, noise, player = 0, 0, job_for("tokyo", "random").players[0]
    for seed in range(100):
        rows = measure_all(
            play,
            [Offers(Request(rules, strategies=(player,), seed=seed), rules, player, [card.id for card in blanks])],
            Size(1, games=200),
        )
        flags += any(row.estimate.sign for row in rows)
        noise += any(row.estimate.value for row in rows)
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


@pytest.mark.parametrize("games", [30, 300, 3000])
@pytest.mark.parametrize("truth", [[0.5, 0.5], [0.53, 0.47], [0.56, 0.44], [0.25] * 4, [0.28, 0.24, 0.24, 0.24]])
def test_the_games_said_to_settle_a_verdict_usually_do(truth, games):
    luck, settled = np.random.default_rng(1), []
    for wins in luck.multinomial(games, truth, 20_000).tolist():
        if len(settled) < 300 and verdict(largest_gap(seat_standings(wins)), 0.02) == "undecided":
            needed = games_to_settle(seat_standings(wins), 0.02, len(truth))
            assert needed > games
            again = luck.multinomial(needed, truth).tolist()
            settled.append(verdict(largest_gap(seat_standings(again)), 0.02) != "undecided")
    assert len(settled) >= 20
    assert np.mean(settled) >= 0.8


@pytest.mark.parametrize("comparisons", [1, 10])
def test_a_change_larger_than_could_be_missed_is_usually_seen(comparisons):
    margin = critical_value(comparisons)
    assert 0.8 <= reference.norm.sf(margin - sure_to_show(margin, comparisons)) < 0.95


def test_a_difference_of_two_averages_over_finished_games_covers_the_truth():
    luck, covered = np.random.default_rng(1), 0
    before, after = (Ratio(Quantity({first: 1}), Quantity({first + 1: 1})) for first in (0, 2))
    for _ in range(1000):
        shared, finished = luck.poisson(10, 200), luck.random((2, 200)) < [[0.6], [0.3]]
        values = np.array(
            [shared * finished[0], finished[0], (shared + luck.poisson(3, 200)) * finished[1], finished[1]]
        )
        sample = Sample({"deals": 200, "sums": values.sum(axis=1), "products": values @ values.T})
        change = sample.difference(after, before, AMOUNT)
        covered += change.low <= 3 <= change.high
    assert 930 <= covered <= 980


def test_too_few_games_give_no_median():
    assert quantile(np.bincount([7, 7, 7]), 0.5) is None


@pytest.mark.parametrize("there", [Estimate(5, 3, 7, 1), Estimate(0.5, -1, 2, 1), Estimate(-0.5, -2, 1, 1)])
def test_no_break_even_price_is_given_beyond_the_prices_played(there):
    assert break_even(6, Estimate(12, 10, 14, 1), 9, there) is None


def test_the_bot_not_the_game():
    result = document(
        "study",
        "tokyo",
        "first-player",
        "-p",
        2,
        "--set",
        "cards=false",
        "-s",
        "perfect",
        "-s",
        "brawler",
        "-n",
        5000,
        "--seed",
        1,
    )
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
    asked = {"players": 2, "strategies": "balanced", "games": 20_000, "seed": 1}
    table = reports.study("tokyo", "first-player", settings={"max_turns": 1, "hearts": 50}, **asked)
    assert table[["estimate", "no_winner", "verdict"]].to_numpy().tolist() == [[0, 1, "undecided"]] * 2
    assert "no game had a winner" in table.attrs["findings"][0]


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
