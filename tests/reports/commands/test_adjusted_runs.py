"""`run --adjust` under every objective. The rows are made up, and their critic knows nine tenths of the luck.

What is left then has a hundredth of the variance.
"""

import numpy as np
import pytest
from made_up_rows import blank_rows, job_under, sample_of

from playtest.cli.printing import print_run
from playtest.reports.commands.run_summary import LineUp, summarise
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.sample import Sample
from playtest.simulator.model.objective import Objective

GAMES = 6000
TABLE = Objective((0, 0), can_be_shared=True)


def rows_for(job, outcomes, chances):
    """Each game ends in one of the outcomes, which has a payoff for each seat. A shared win's `winner` goes by lot."""
    luck, players, rows = np.random.default_rng(1), job.rules.players, blank_rows(job, GAMES)
    payoffs = luck.choice(outcomes, GAMES, p=chances)
    rows["seat_payoffs"][:, :players] = payoffs
    rows["luck"][:, :players] = 0.9 * (payoffs - np.dot(chances, outcomes))
    rows["score"][:, :players] = np.rint((2 * payoffs - 1) * job.rules.game.objective.most_paid)
    rows["winner"] = np.where(payoffs.any(axis=1), (payoffs + 0.01 * luck.random(payoffs.shape)).argmax(axis=1), -1)
    return rows


def summary_of(objective, strategies, outcomes, chances, **settings):
    job = job_under(objective, *strategies, has_a_critic=True, **settings)
    return summarise(job, sample_of(LineUp(job), rows_for(job, outcomes, chances), chunks=3))


def assert_close(entries, truths, figure="adjusted", margin=0.003):
    assert [each[figure] for each in entries] == pytest.approx(truths, abs=margin)
    assert all(each[f"{figure}_high"] - each[f"{figure}_low"] < 2 * margin for each in entries)


def test_a_shared_win_is_split_exactly():
    outcomes = [[1, 0], [0.5, 0.5], [0, 1]]
    summary = summary_of(Objective(can_be_shared=True), ["greedy", "planner"], outcomes, [0.4, 0.4, 0.2])
    assert_close(summary["seats"], [0.6, 0.4])
    assert_close(summary["strategies"], [0.6, 0.4])


def test_a_teams_luck_is_taken_off_once_and_its_win_is_split_among_its_seats():
    teams, outcomes = Objective((0, 1, 1), can_be_shared=True), [[1, 0, 0], [0, 1, 1]]
    summary = summary_of(teams, ["greedy", "greedy", "planner"], outcomes, [0.3, 0.7])
    assert_close(summary["teams"], [0.3, 0.7])
    assert_close(summary["seats"], [0.3, 0.35, 0.35])
    assert_close(summary["strategies"], [0.325, 0.35])
    assert summary["variance_cut"] == pytest.approx(100, rel=0.02)


def test_a_tables_luck_is_taken_off_once():
    summary = summary_of(TABLE, ["greedy", "planner"], [[1, 1], [0, 0]], [0.3, 0.7], fixed_seats=False)
    assert_close(summary["teams"], [0.3])
    assert_close(summary["strategies"], [0.15, 0.15])
    assert summary["variance_cut"] == pytest.approx(100, rel=0.02)


def test_two_tables_are_compared_without_their_luck():
    jobs = [job_under(TABLE, name, name, has_a_critic=True) for name in ("greedy", "planner")]
    rows = [rows_for(job, [[1, 1], [0, 0]], [wins, 1 - wins]) for job, wins in zip(jobs, (0.5, 0.3), strict=True)]
    experiment = Experiment()
    takings = Takings.of_strategy(experiment, jobs, "greedy")
    gap = takings.standing(Sample({"deals": GAMES, **experiment.task.reduce(rows, jobs)})).gap
    assert (gap.value, gap.margin) == pytest.approx((0.2, 0), abs=0.003)


def test_payouts_are_adjusted_in_their_own_unit_and_printed(capsys):
    chips = Objective(unit="chips", most_paid=2, can_be_shared=True)
    summary = summary_of(chips, ["greedy", "planner"], [[1, 0], [0.25, 0.75]], [0.5, 0.5])  # it wins 2 or loses 1
    assert_close(summary["seats"], [0.5, -0.5], "adjusted_payout", 0.01)
    assert_close(summary["strategies"], [0.5, -0.5], "adjusted_payout", 0.01)
    assert summary["variance_cut"] == pytest.approx(100, rel=0.02)
    print_run({**summary, "notes": [], "games_per_second": 1, "files": []}, as_json=False)
    assert f"{100 * summary['seats'][0]['adjusted_payout']:+.2f}" in capsys.readouterr().out
