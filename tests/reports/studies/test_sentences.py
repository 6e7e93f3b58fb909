"""What the studies say, in the places where it would be easy to say something false."""

import re
from pathlib import Path

import numpy as np
import pytest
from support import PIG, document, job_for, rows_of

from playtest import reports
from playtest.reports.decks.card_record import CardRecord
from playtest.reports.findings.prose import counted
from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.claims import DEPENDS, HOLDS
from playtest.reports.statistics.intervals import wilson
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies.seats.judge import judge_count

OFTEN_BLOCKED = {"draw": 0, "ranks": 2, "copies": 6, "monkeys": 0, "single": False}


def said(frame):
    return " ".join(frame.attrs["findings"])


def test_a_fair_share_is_of_the_decided_games():
    asked = {"players": 2, "settings": OFTEN_BLOCKED, "games": 4000, "seed": 1}
    decided = (rows_of(job_for("monkey", "greedy", **OFTEN_BLOCKED), 4000)["winner"] >= 0).mean()
    seats = reports.study("monkey", "first-player", strategies="greedy", **asked)
    assert decided < 0.7
    assert seats["fair_share"].tolist() == pytest.approx([decided / 2] * 2)
    assert f"where {50 * decided:.3g} would be fair" in said(seats)
    skill = reports.study("monkey", "skill", strategies=["greedy", "planner"], **asked)
    assert skill.set_index("strategy").loc["planner", "high"] < 0.5
    assert skill.attrs["findings"][0].startswith("Skill pays.")


def test_an_average_length_does_not_move_with_the_cap():
    words = ["run", "monkey", "-p", 3, "--set", "empty_pile=reshuffle", "-n", 20_000, "--seed", 1]
    short, long = (document(*words, "--set", f"max_turns={cap}")["length"] for cap in (1000, 100_000))
    games = rows_of(job_for("monkey", "planner", players=3, empty_pile="reshuffle", max_turns=1000), 20_000)
    assert short["mean"] == pytest.approx(games["length"][games["winner"] >= 0].mean(), abs=0.01)
    assert long["mean"] == pytest.approx(short["mean"], abs=0.05)


def test_games_cut_short_are_counted_beside_every_length():
    asked = {"players": 2, "strategies": "brawler", "settings": {"max_turns": 16}, "games": 2000, "seed": 1}
    games = rows_of(job_for("tokyo", "brawler", players=2, max_turns=16), 2000)
    finished = games["length"][games["winner"] >= 0]
    pace = reports.study("tokyo", "pace", **asked)
    figures = pace.set_index("figure")["estimate"]
    assert (figures["mean"], figures["unfinished"]) == pytest.approx((finished.mean(), 1 - len(finished) / 2000))
    assert figures["median"] == np.quantile(finished, 0.5, method="inverted_cdf") < 16
    assert "were cut short" in said(pace)
    swept = reports.sweep("tokyo", {"sweep_cost": [2]}, **asked).set_index("figure")
    assert swept.loc["length", "estimate"] == pytest.approx(finished.mean())


def test_a_two_minute_game_is_shorter_than_its_box_says():
    frame = reports.study("monkey", "pace", players=2, games=300, seconds_per_turn=1, seed=1)
    assert "is shorter than the 5 to 10 minutes on the box" in frame.attrs["findings"][0]


def test_a_game_that_names_no_leader_reports_no_comebacks():
    assert "comeback" not in set(reports.study(PIG, "pace", players=2, games=300, seed=1)["figure"])


def judged_seats(first_seat):
    """Each level's first seat of three wins so many in 100 of so many games, and the other two share the rest."""
    levels = []
    for name, (rate, games) in first_seat.items():
        wins = [wilson(round(share * games / 100), games, 3) for share in (rate, (100 - rate) / 2, (100 - rate) / 2)]
        levels.append(Seating(3, name, [Standing(each, each, 1 / 3) for each in wins]))
    return judge_count(levels, "balanced", 0.02)


def test_a_level_that_rules_out_the_headline_is_named_even_without_a_verdict_of_its_own():
    agreeing = {"balanced": (40.9, 50_000), "casual": (40, 50_000), "brawler": (41, 50_000)}
    assert judged_seats(agreeing).claim.status == HOLDS
    doubted = judged_seats({**agreeing, "expert": (32.5, 3000)}).claim
    assert (doubted.status, doubted.against) == (DEPENDS, ["expert"])


@pytest.mark.slow
def test_the_answer_names_the_counts_at_which_other_levels_confirm_it():
    asked = {"players": [2, 8], "strategies": ["planner", "casual", "greedy"], "games": 20_000, "tolerance": 1.5}
    answer = reports.study("monkey", "first-player", **asked, seed=1).attrs["findings"][0]
    assert "Other skill levels confirm this with 2 players. With 8 players, too few skill levels confirm it" in answer


@pytest.mark.parametrize(
    ("cost", "offers", "picks", "gain", "verdict"),
    [
        (4, 10_000, 5000, 0.1, "too cheap"),
        (4, 300, 150, 0.045, "borderline"),
        (4, 20, 10, 0.04, "not clear yet"),
        (4, 10_000, 3500, 0.02, "about right"),
        (4, 10_000, 1000, 0.1, "situational"),
        (4, 10_000, 100, 0.1, "too dear"),
        (12, 100, 100, 0.3, "too dear"),
        (0, 10_000, 100, 0, "not worth having"),
    ],
)
def test_a_card_is_too_cheap_or_too_dear_only_once_the_opposite_is_ruled_out(cost, offers, picks, gain, verdict):
    """Each pick gains the same. A card that costs 12 is seldom within reach."""
    parts, shown = round(gain * WHOLE_WIN), offers * (100 if cost == 12 else 1)
    assert CardRecord(offers, picks, picks * parts, picks * parts**2, shown, picks).verdict(cost, 0.02, 1) == verdict


def study_deck(text, games=3000, **more):
    Path("deck.csv").write_text(text)
    return reports.study(
        "tokyo", "cards", deck="deck.csv", players=2, strategies="balanced", games=games, seed=1, **more
    )


def test_a_card_that_wins_at_both_prices_is_still_too_cheap():
    frame = study_deck("name,cost,type,copies,points\nJackpot,1,discard,3,20\nKiosk,3,discard,9,1\n", cards=["jackpot"])
    assert "It is still too cheap at 4" in said(frame)
    assert frame["break_even"].isna().all()


def test_harmful_cards_have_no_best_buy_and_a_free_one_no_lower_price():
    rows = "".join(f"Trap {cost},{cost},discard,5,30\n" for cost in range(4))
    frame = study_deck(f"name,cost,type,copies,damage_self\n{rows}")
    assert frame["verdict"].tolist() == ["not worth having"] * 4
    assert "No card is shown to gain" in said(frame)
    assert "best bargain" not in said(frame)
    assert frame.attrs["charts"]["reprice"]["title"].startswith("No price mends")


@pytest.mark.filterwarnings("ignore:.*do nothing")
def test_a_card_that_does_nothing_is_named_and_never_priced():
    kiosks = "".join(f"Kiosk {points},3,discard,3,{points}\n" for points in (1, 2, 9))
    frame = study_deck(f"name,cost,type,copies,points\nDud,5,discard,9,0\n{kiosks}")
    dud = frame.set_index("card").loc["dud"]
    assert (dud["verdict"], np.isnan(dud["second_cost"])) == ("does nothing", True)
    assert "These do nothing, so they are not priced: Dud." in frame.attrs["findings"]
    assert "dud" not in [row["card"] for row in frame.attrs["reprice"]]


def test_without_bombs_no_bomb_or_habit_is_valued():
    asked = {"players": 2, "strategies": "planner", "settings": {"bombs": 0}, "games": 200, "seed": 1}
    assert "bomb-habits" not in reports.study("monkey", "bombs", **asked).attrs["tables"]
    swept = reports.sweep("monkey", {"draw": [1, 2]}, **asked)
    assert "bomb" not in set(swept["figure"])
    assert "Not measured where no bomb could be swapped in" in said(swept)


def test_few_games_pick_no_best_tile_or_habit():
    text = said(reports.study("monkey", "bombs", players=2, strategies="planner", games=20, seed=1))
    assert "No number tile is shown to be better" in text
    assert "no simple habit is shown to be better" in text
    assert "best simple habit:" not in text


def test_the_bomb_studys_printed_margins_meet_the_precision():
    frame = reports.study("monkey", "bombs", players=2, strategies="planner", precision=2, seed=1)
    rates = [row for rows in frame.attrs["tables"].values() for row in rows if row["unit"] == "rate"]
    ranges = re.findall(r"in 100 \((\S+) to (\S+)\)", said(frame))
    assert "as precise as asked" in said(frame)
    assert max(row["high"] - row["low"] for row in rates) <= 0.04
    assert max(float(high) - float(low) for low, high in ranges) <= 4.1


def test_energy_is_not_valued_when_the_bank_has_none_to_give():
    frame = reports.study("tokyo", "energy", players=2, strategies="balanced", settings={"energy_bank": 0}, games=60)
    assert "Not measured: the bank has no energy" in said(frame)
    assert "sweeping was not measured" in said(frame)


@pytest.mark.parametrize(
    ("amount", "plural", "text"),
    [(1, "rounds", "1 round"), (1.2, "matches", "1 match"), (0, "games", "0 games"), (1000, "turns", "1,000 turns")],
)
def test_one_is_singular(amount, plural, text):
    assert counted(amount, plural) == text


@pytest.mark.parametrize("speed", [1_000_000, 500])
@pytest.mark.slow
def test_a_default_bot_that_is_off_the_ladder_is_quoted_in_every_study(speed):
    source = Path(PIG).read_text("utf-8").replace('("random", "cautious", "optimal")', '("random",)')
    Path("pig.py").write_text(source.replace("speed=1_000_000),", f"speed={speed}),"), "utf-8")
    tables = document("report", "pig.py", "-n", 50, "--seed", 1)["tables"]
    assert all("cautious" in {row["strategy"] for row in tables[name]} for name in ("first-player", "pace", "skill"))
