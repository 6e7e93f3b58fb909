"""The disagreement between a master's twins is inside every interval. The rows are made up."""

import dataclasses

import numpy as np
import pytest
from made_up_rows import blank_rows, job_under, sample_of

from playtest.reports.commands.run_summary import LineUp, summarise
from playtest.reports.decks.card_record import CardRecord
from playtest.reports.measure import readings
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats
from playtest.reports.measure.sizing import widest_margin
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.sample import AMOUNT, CHANGE_OF_SHARE
from playtest.reports.studies import seats
from playtest.simulator.engine.session import twin_of
from playtest.simulator.model.objective import Objective

GAMES = 4000


def duel(chances, has_twins=True, games=GAMES, **settings):
    """The first seat has each twin's chance of winning. Twin 0's games last 10 rounds, and twin 1's last 20."""
    job = job_under(Objective(), "greedy", "planner" if settings else "greedy", has_twins=has_twins, **settings)
    rows = blank_rows(job, games)
    twins = readings.by_second_twin(rows, job).astype(int)
    rows["winner"] = np.random.default_rng(1).random(games) >= np.array(chances)[twins]
    rows["length"] = 10 + 10 * twins
    return job, rows


def seat_page(job, rows):
    request = Request(job.rules, strategies=job.players[:1])
    experiment = Seats(job, request)
    return seats.page(request, seats.measure.SeatResults(experiment.measured(sample_of(experiment, rows))))


@pytest.mark.parametrize("first", [0, 1 << 40])
def test_the_rows_twins_are_those_that_the_engine_picks(first):
    job, rows = duel((1, 0), fixed_seats=False, paired=True)
    rows["game"] += first
    assert readings.by_second_twin(rows, job).tolist() == [twin_of(game // 2) == 1 for game in rows["game"].tolist()]


def test_a_game_without_luck_on_which_the_twins_differ_is_undecided_and_promises_nothing():
    page = seat_page(*duel((1, 0)))
    assert (page.rows[0]["low"], page.rows[0]["high"], page.rows[0]["verdict"]) == (0, 1, "undecided")
    assert page.rows[0]["games_needed"] is None
    assert "Two copies of the best bot, which were trained apart, disagree" in page.findings[0].text
    assert "more games" not in page.advice


def test_twins_that_agree_leave_a_verdict_standing_or_to_more_games():
    assert seat_page(*duel((1, 1))).rows[0]["low"] > 0.99
    assert (
        "should settle it, if the best bot's two copies agree"
        in seat_page(*duel((0.5, 0.5), games=100)).findings[0].text
    )


def test_a_run_covers_both_twins_rates_and_lengths_however_it_is_cut_up():
    job, rows = duel((0.4, 0.6))
    summary = summarise(job, sample_of(LineUp(job), rows))
    assert summary == summarise(job, sample_of(LineUp(job), rows, chunks=8))
    first, length = summary["seats"][0], summary["length"]
    assert first["low"] < 0.4 < 0.6 < first["high"]
    assert (length["low"], length["high"]) == pytest.approx((15 - 1.96 * 5, 15 + 1.96 * 5), abs=0.02)


def test_ratios_and_differences_have_half_of_the_twins_gap_as_their_error():
    job, rows = duel((1, 0), fixed_seats=False, paired=True)
    experiment = Experiment()
    length = experiment.read_finished(job, readings.column, "length")
    first, second = (experiment.read(job, readings.seat_won, seat) for seat in (0, 1))
    sample = sample_of(experiment, rows)
    assert sample.estimate(length, AMOUNT).margin == pytest.approx(1.96 * 5, abs=0.01)
    assert sample.mean((first - second) * 0.1, CHANGE_OF_SHARE).margin == pytest.approx(1.96 * 0.1, abs=0.001)
    assert sample.difference(first, second, AMOUNT).margin == pytest.approx(1.96, abs=0.01)


def test_a_precision_is_held_to_chance_alone_which_is_all_that_a_player_without_twins_has():
    (job, rows), (plain, _) = duel((1, 0)), duel((1, 0), has_twins=False)
    margins = [widest_margin(LineUp(each), sample_of(LineUp(each), rows)) for each in (job, plain)]
    assert margins[0] == margins[1] == pytest.approx(2.24 * 0.5 / GAMES**0.5, rel=0.01)


def test_a_card_that_only_one_twin_can_use_has_an_interval_that_covers_both():
    win = readings.WHOLE_WIN
    record = CardRecord(shown=GAMES, gains=200 * win, squares=200 * win**2)
    assert record.worth().low > 0
    worth = dataclasses.replace(record, twin_shown=GAMES // 2, twin_gains=record.gains).worth()
    assert worth.low < 0 < 0.1 < worth.high


def test_the_interval_for_these_twins_covers_each_ones_rate_and_little_more():
    job, rows = duel((0.05, 0.35))
    experiment = Experiment()
    takings = Takings.of_side(experiment, job, (0,))
    standing = takings.standing(sample_of(experiment, rows))
    assert standing.share.high == pytest.approx(0.2 + 1.96 * 0.15, abs=0.02)
    own = standing.for_these_twins.share
    assert 0.01 < own.low < 0.05 and 0.35 < own.high < 0.39
