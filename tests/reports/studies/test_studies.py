import csv
import itertools
import json
import math
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from support import COMMAND, PIG, document, invoke, job_for, rows_of

from playtest import reports
from playtest.reports.measure.bench import Bench
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.monkey.match import MATCH_KERNEL

BLANK = ["--set", "corner_store.points=0", "--set", "corner_store.cost=0", "--card", "corner_store"]
KEYS = {
    ("monkey", "first-player"): {"players", "strategy", "seat", "verdict"},
    ("monkey", "bombs"): {"players", "strategy", "seat", "tile", "points"},
    ("tokyo", "energy"): {"players", "policy", "earned", "spent", "wasted"},
    ("tokyo", "cards"): {"players", "card", "pick_rate"},
    **dict.fromkeys(
        itertools.product(("monkey", "tokyo"), ("rulings", "pace", "skill")), frozenset({"players", "strategy"})
    ),
}


@pytest.mark.parametrize(("game", "name"), KEYS)
@pytest.mark.slow
def test_one_game_gives_finite_intervals_valid_json_and_a_chart(game, name):
    result = document("study", game, name, "-n", 1, "-p", 3, "--seed", 2)
    assert result["findings"]
    assert all(Path(file).stat().st_size for file in result["files"])
    assert {".png", ".pdf", ".csv", ".parquet"} <= {Path(file).suffix for file in result["files"]}
    assert all({"estimate", "low", "high", "games", *KEYS[game, name]} <= row.keys() for row in result["table"])
    assert all(row["low"] <= row["estimate"] <= row["high"] for row in result["table"])
    assert all(row["low"] < row["high"] for row in result["table"] if row["unit"] == "rate")


def test_each_player_count_has_its_own_verdicts():
    table = reports.study("tokyo", "first-player", games=600, strategies=["balanced", "brawler"], seed=1)
    assert table.groupby(["players", "strategy"]).size().tolist() == [2, 2, 3, 3, 4, 4, 5, 5, 6, 6]


@pytest.mark.parametrize(
    ("settings", "games", "expected"),
    [
        ({"first_hand": 1}, 2000, "unfair"),
        # With long random games and equal hands, who moved first is soon forgotten.
        ({"first_hand": 15, "hand": 15, "sets": 2}, 40_000, "fair"),
        ({"first_hand": 15, "hand": 15, "sets": 2}, 100, "undecided"),
    ],
)
def test_planted_seats_get_their_verdict(settings, games, expected):
    table = reports.study(
        "monkey", "first-player", players=2, strategies="random", settings=settings, games=games, seed=1
    )
    assert set(table["verdict"]) == {expected}
    assert (table["games_needed"].fillna(0) > games).all() == (expected == "undecided")


def test_the_lead_and_the_sixth_tile_add_up_to_the_first_players_edge():
    table = reports.study("monkey", "first-player", players=2, strategies="greedy", games=20_000, seed=1)
    parts = {row["part"]: row["estimate"] for row in table.attrs["tables"]["lead"]}
    equal_hands = rows_of(job_for("monkey", "greedy", first_hand=5), 20_000)["winner"]
    assert parts["lead"] == pytest.approx((equal_hands == 0).mean() - (equal_hands >= 0).mean() / 2)
    assert parts["lead"] + parts["extra_tile"] == pytest.approx(table["estimate"][0] - 0.5, abs=0.001)


@pytest.mark.slow
def test_a_bomb_is_worth_the_independent_figure():
    table = reports.study("monkey", "bombs", players=2, strategies="greedy", games=30_000, seed=1)
    row = table.query("seat == 1 and tile == 'B'").iloc[0]
    assert abs(row["estimate"] - 0.054) < 3 * np.hypot((row["high"] - row["low"]) / 3.92, 0.0007)
    assert set(table["tile"]) == {"B", "M", *map(str, range(1, 11))}
    assert any(text.startswith("Misleading") for text in table.attrs["findings"])
    assert {row["bombs"] for row in table.attrs["tables"]["bomb-count"]} == set(range(9))


def test_a_box_without_bombs_is_reported_not_crashed_on():
    assert (
        "No bomb"
        in document("study", "monkey", "bombs", "-p", 2, "-s", "greedy", "--set", "bombs=0", "-n", 50)["findings"][0]
    )


def test_a_card_made_far_too_cheap_tops_the_list():
    settings = {"corner_store.points": 9, "corner_store.cost": 2}
    table = reports.study("tokyo", "cards", strategies="balanced", settings=settings, games=2500, seed=1)
    assert (table.attrs["reprice"][0]["card"], table.attrs["reprice"][0]["verdict"]) == ("corner_store", "too cheap")


@pytest.mark.parametrize("price", [2, 6])
@pytest.mark.slow
def test_a_card_that_gives_four_energy_stops_being_too_cheap_near_four(price):
    """The market is wide, so that a card left in it is in nobody's way.

    At a price of 4 it is worth nothing. It stops being too cheap a little sooner, so the tolerance is small.
    """
    Path("deck.csv").write_text(
        f"name,cost,type,copies,points,energy\nPoint,1,discard,60,1,0\nBank,{price},discard,3,0,4\n"
    )
    asked = {
        "players": 2,
        "strategies": "balanced",
        "settings": {"start_energy": 6, "market_size": 8},
        "games": 40_000,
        "seed": 1,
        "tolerance": 0.5,
    }
    (row,) = reports.study("tokyo", "cards", deck="deck.csv", cards=["bank"], **asked).to_dict("records")
    assert row["break_even"] == pytest.approx(4, abs=0.3)
    assert (
        min(price, row["second_cost"])
        <= row["break_even_low"]
        < row["break_even_high"]
        <= max(price, row["second_cost"])
    )


def test_few_games_give_intervals_ties_and_the_seed():
    result = document("study", "tokyo", "cards", "-n", 500, "-s", "balanced")
    assert all(row["low"] < row["high"] and row["worst_rank"] > row["best_rank"] for row in result["table"])
    assert re.search("No card is shown to gain|the next few may be as good", result["findings"][1])
    assert ", seed " in invoke("study", "tokyo", "cards", "-n", 20, "-s", "balanced")


@pytest.mark.filterwarnings("ignore:.*do nothing")
def test_a_free_blank_has_no_effect_and_the_run_stops():
    Path("deck.csv").write_text(
        "name,cost,type,copies,heal\nBlank,0,discard,5,0\nOther,0,discard,20,0\nDear,99,discard,1,1\n"
    )
    result = document(
        "study",
        "tokyo",
        "cards",
        "--deck",
        "deck.csv",
        "--card",
        "blank",
        "-s",
        "balanced",
        "--precision",
        0.5,
        "--seed",
        1,
    )
    assert "no effect beyond 0.5 wins" in result["findings"][0]


def test_a_free_blank_in_the_real_deck_scores_about_zero():
    (row,) = document("study", "tokyo", "cards", *BLANK, "-s", "balanced", "-n", 40_000, "--seed", 1)["table"]
    assert abs(row["estimate"]) < 0.02


def test_a_count_caps_a_precision_and_the_output_says_so():
    capped = document("run", "monkey", "-n", 1000, "--precision", 0.1)
    assert capped["games"] == 1000
    assert "limit on games: within 3." in capped["notes"][0]
    reached = document("study", "monkey", "first-player", "-p", 2, "-s", "greedy", "--precision", 1)
    assert all(row["high"] - row["low"] <= 0.02 for row in reached["table"])
    assert "as precise as asked" in reached["findings"][-1]


def test_the_energy_study_keeps_its_books():
    table = reports.study("tokyo", "energy", players=3, strategies="balanced", games=1500, seed=1).set_index("policy")
    assert table["estimate"].mean() == pytest.approx(1 / 3, abs=0.002)
    assert (table["earned"] - table["spent"] - table["wasted"]).abs().max() < 1e-9
    assert table.loc["never", "spent"] == table.loc["best_value", "sweeps"] == 0 < table.loc["sweeping", "sweeps"]


def test_energy_that_buys_only_points_is_worth_those_points():
    Path("deck.csv").write_text("name,cost,type,copies,points\nPoint,1,discard,60,1\n")
    table = reports.study("tokyo", "energy", players=2, deck="deck.csv", strategies="balanced", games=8000, seed=1)
    point = next(row for row in table.attrs["tables"]["exchange"] if row["resource"] == "point")
    assert point["energy_in_these"] == pytest.approx(1, abs=0.15)


def test_a_ruling_that_cannot_arise_moves_nothing_and_one_that_matters_ranks_first():
    table = reports.study("tokyo", "rulings", players=3, strategies="brawler", games=2000, seed=1)
    assert set(table.query("change == 'bay = false'")["estimate"]) == {0}
    assert "hold_points = 0" in table["change"].iloc[0] or "rolls = 4" in table["change"].iloc[0]


def test_pace_agrees_with_the_rows_and_its_extremes_replay():
    result = document(
        "study",
        "tokyo",
        "pace",
        "-p",
        3,
        "-s",
        "brawler",
        "--set",
        "hearts=8",
        "-n",
        3000,
        "--seed",
        1,
        "--seconds-per-turn",
        30,
    )
    figures, rows = (
        {row["figure"]: row["estimate"] for row in result["table"]},
        rows_of(job_for("tokyo", "brawler", players=3, hearts=8), 3000),
    )
    assert figures["median"] == np.quantile(rows["length"], 0.5, method="inverted_cdf") == 2 * figures["median_minutes"]
    assert figures["90th_percentile"] == np.quantile(rows["length"], 0.9, method="inverted_cdf")
    fell = rows["eliminated_turn"]
    assert figures["sat_out"] == pytest.approx((rows["length"][:, None] - fell)[fell > 0].mean())
    for label, length in (("longest game", rows["length"].max()), ("shortest game", rows["length"].min())):
        assert document(*result["replay"][label].split()[1:])["length"] == length


@pytest.mark.parametrize("starter", ["dice", "winner", "rotate"])
def test_a_match_ends_with_the_game_that_empties_the_bank(starter):
    job = job_for("monkey", "greedy", players=3, next_starter=starter)
    engine = Engine(Job(job.rules, job.players, 1, fixed_seats=True, kernel=MATCH_KERNEL))
    rows = engine.play(0, engine.new_rows(500))
    chips, starts = rows["chips"][:, :3], rows["starts"][:, :3]
    assert chips.sum(axis=1).min() == 60 < chips.sum(axis=1).max()
    assert (starts.sum(axis=1) == rows["games"]).all()
    assert (np.ptp(starts, axis=1).max() <= 1) == (starter == "rotate")
    assert (np.corrcoef(starts[:, 0], chips[:, 0])[0, 1] > 0.6) == (starter == "winner")


def test_a_match_favours_the_better_player_more_than_one_game():
    table = reports.study("monkey", "skill", players=2, strategies=["greedy", "planner"], games=20_000, seed=1)
    one_game = table.set_index("strategy").loc["planner"]
    assert table.attrs["tables"]["matches"][0]["low"] > one_game["high"] > one_game["low"] > 0.5


def test_a_report_shows_each_answer_once_and_before_it_plays_on(monkeypatch):
    play = Bench.play
    monkeypatch.setattr(Bench, "play", lambda *arguments: print("(playing)") or play(*arguments))
    shown = invoke("report", PIG, "-n", 2000, "--seed", 1)
    questions = ["Is going first unfair?", "How long is a game", "How much does skill count?"]
    assert [shown.count(each) for each in questions] == [1, 1, 1]
    assert all("(playing)" in shown[shown.index(one) : shown.index(other)] for one, other in pairwise(questions))


@pytest.mark.slow
def test_a_report_is_written_though_nobody_reads_its_answers():
    command = [*COMMAND, "report", PIG, "-n", "2000", "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert len(PdfReader("out/report.pdf").pages) > 3


def assert_each_quantity_has_one_value(sections):
    """Several pages measure the length and the fair share, each on its own deals, so only one may give the length."""
    told = {
        section["name"]: [each["text"] for each in (*section["findings"], *section["details"])]
        + [each["effect"] for each in section["recommendations"]]
        for section in sections
    }
    assert [
        name
        for name, texts in told.items()
        if re.search(r"\d (rounds|turns)\b(?! in 100|, counting| takes)", " ".join(texts))
    ] == []
    shares = re.findall(r"where ([\d.]+) (?:would be|is average)(?! \w+ since)", " ".join(map(" ".join, told.values())))
    assert set(shares) <= {"50", "33.3"}


def font_sizes(pages):
    sizes = []

    def note(text, page_matrix, text_matrix, font, size):
        if text.strip():
            sizes.append(size * math.hypot(*page_matrix[:2]) * math.hypot(*text_matrix[:2]))

    for page in pages:
        page.extract_text(visitor_text=note)
    return sizes


@pytest.mark.slow
def test_the_report_has_scorecards_real_text_bookmarks_and_a_file_for_each_chart():
    result = document("report", "-n", 60, "-p", "2,3", "--seed", 1, "--out", "out")
    pdf = PdfReader("out/report.pdf")
    pages = [page.extract_text() for page in pdf.pages]
    monkey, tokyo = (page + pages[at + 1] for at, page in enumerate(pages) if "Seats:" in page)
    assert all("The changes that we recommend" in each for each in (monkey, tokyo))
    assert all(words in monkey for words in ("Versatile Monkey", "Seats:", "Bombs:", "Length:", f"1 of {len(pages)}"))
    assert all(
        words in tokyo for words in ("King of Tokyo", "Seats:", "Energy:", "Cards:", "Length:", "Luck or skill:")
    )
    for game in json.loads(Path("out/manifest.json").read_text("utf-8"))["games"]:
        for section in filter(lambda each: each["headline"], game["sections"]):
            assert "master" in {row["strategy"] for row in result["tables"][f"{game['game']}-{section['name']}"]}
            assert "best" in section["findings"][0]["text"]
            assert re.search(r"\d players", section["findings"][0]["text"])
        assert_each_quantity_has_one_value(game["sections"])
    assert "wins in 100 games" in pages[1] + pages[2]  # an axis label
    assert min(font_sizes(pdf.pages[:-3])) >= 8.25  # which is 11 pixels. A long command at the back may shrink.
    assert not any(page.images for page in pdf.pages)
    assert len(pdf.outline) >= 5
    front, _, back = "".join(pages).partition("How this report was made")
    assert len(pages) < 45
    assert not re.findall(
        r"\w+_\w+|playtest \w+ (?:monkey|tokyo)|unwritten|\b(?:master|planner|greedy|brawler|balanced|expert)\b", front
    )
    assert "--seed 1" in back
    for table in Path("out").glob("*.csv"):
        rows = list(csv.DictReader(table.open(encoding="utf-8-sig")))
        assert len(rows) == len(pd.read_parquet(table.with_suffix(".parquet"))) == len(result["tables"][table.stem])
    assert {path.stem for path in Path("out").glob("*.png")} - {*result["tables"]} == {
        "monkey-scorecard",
        "tokyo-scorecard",
    }


@pytest.mark.slow
def test_a_report_that_finds_the_seats_unfair_recommends_a_fix_that_a_run_confirms():
    flags = ["-p", 2, "-s", "planner", "--set", "first_hand=4", "--set", "hand=3"]
    document("report", "monkey", *flags, "-n", 3000, "--seed", 1, "--out", "out")
    sections = json.loads(Path("out/manifest.json").read_text("utf-8"))["games"][0]["sections"]
    ((change,),) = (each["recommendations"] for each in sections if each["name"] == "balance")
    before, after = map(int, re.search(r"with 2 players.* go from (\d+) to (\d+)", change["effect"]).groups())
    for claimed, rules in ((before, flags), (after, ["-s", "planner", "--rules", "out/monkey-fix.toml"])):
        first_seat = document("run", "monkey", *rules, "-n", 50_000, "--seed", 9)["seats"][0]
        assert 100 * first_seat["win_rate"] == pytest.approx(claimed, abs=2)
    assert abs(after - 50) < abs(before - 50) - 2
    assert change["today"] == "Deal 4 tiles to the first player and 3 to every other player."
    assert change["sentence"].removeprefix("With 2 players: ") in Path("out/monkey-fix.toml").read_text("utf-8")
    assert change["sentence"] in " ".join(PdfReader("out/report.pdf").pages[0].extract_text().split())


def test_the_bombs_that_suit_the_box_are_dealt_to_under_half_of_the_hands():
    frame = reports.study("monkey", "bombs", players=2, strategies="greedy", games=6000, seed=1)
    dealt = {
        bombs: np.mean([1 - math.comb(42, hand) / math.comb(42 + bombs, hand) for hand in (6, 5)]) for bombs in range(9)
    }
    most = max(bombs for bombs, share in dealt.items() if share < 0.5)
    assert max(frame.attrs["bombs_in_a_set"]) in (most - 1, most)
    assert re.search(rf"from [12] to {max(frame.attrs['bombs_in_a_set'])} would do", " ".join(frame.attrs["findings"]))
    rows = [row for row in frame.attrs["tables"]["bomb-count"] if row["figure"] == "bomb_dealt"]
    assert {row["bombs"]: row["estimate"] for row in rows} == pytest.approx(dealt, abs=0.015)


def test_a_printed_rule_or_another_edition_is_not_called_unwritten():
    frame = reports.study("tokyo", "rulings", players=2, strategies="balanced", games=3000, seed=1)
    silent = frame.query("source == 'the rules are silent'")
    assert set(silent["change"]) == {"energy_bank = 50"}
    assert set(frame.query("change == 'enter = on_smash'")["source"]) == {"another edition"}
    assert not any("Write down" in text for text in frame.attrs["advice"])


def test_one_call_gives_a_frame_and_one_more_a_figure():
    frame = reports.study(PIG, "first-player", players=2, games=500)
    assert "seats" in reports.figure(frame).get_suptitle()
