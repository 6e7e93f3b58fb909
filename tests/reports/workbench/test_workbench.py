import dataclasses
from pathlib import Path

import pytest
from pypdf import PdfReader
from scipy.stats import binomtest
from support import PIG, ROOT, assert_rate, document, invoke, job_for, process, rows_of

from playtest import reports
from playtest.reports.measure.bench import Bench
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.workbench.fixes import Confirmation
from playtest.reports.workbench.proposals import Proposal, proposal
from playtest.simulator.batch.runner import Runner
from playtest.simulator.errors import InputError
from playtest.simulator.model.registry import game_of_file
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.tokyo.solver import seat_chances


@pytest.mark.parametrize("game", ["monkey", "tokyo"])
def test_the_starter_files_are_the_default_game_and_a_working_bot(game):
    invoke("init", game)
    assert load_rules(game, "rules.toml") == load_rules(game)
    assert (
        document("run", game, "--rules", "rules.toml", "-s", "my_bot.py", "-s", "random", "-n", 2000)["strategies"][0][
            "low"
        ]
        > 0.6
    )


@pytest.mark.parametrize("game", ["monkey", "tokyo"])
def test_a_file_compared_with_itself_differs_by_exactly_zero(game):
    invoke("init", game)
    table = document("compare", game, "rules.toml", "rules.toml", "-n", 100)["table"]
    assert len(table) > 10
    assert {(row["estimate"], row["low"], row["high"]) for row in table} == {(0, 0, 0)}


def test_a_change_that_cannot_arise_is_played_and_subtracted_to_zero():
    Path("no-bay.toml").write_text("bay = false")  # the Bay needs five monsters
    asked = {"strategies": "balanced", "games": 500, "seed": 1}
    three, five = (reports.compare("tokyo", None, "no-bay.toml", players=count, **asked) for count in (3, 5))
    assert (three["estimate"] == 0).all()
    assert (three["low"] < 0).all()
    assert five["moved"].any()


def test_compare_puts_what_moved_first_and_agrees_with_two_runs():
    Path("long.toml").write_text("points_to_win = 30")
    top = document("compare", "tokyo", "long.toml", "-s", "balanced", "-n", 3000, "--seed", 1)["table"][0]
    before, after = (
        rows_of(job_for("tokyo", "balanced", points_to_win=goal), 3000)["length"].mean() for goal in (20, 30)
    )
    assert (top["figure"], top["estimate"]) == ("length", pytest.approx(after - before))


@pytest.mark.slow
def test_compare_shows_the_worth_of_a_changed_card():
    invoke("init", "tokyo", "--set", "jets.cost=0", "--set", "jets.points=6")
    before, after = document("compare", "tokyo", "deck.csv", "-p", 2, "-n", 400, "--seed", 1)["tables"]["changed-cards"]
    assert after["low"] > before["high"]


def test_the_summary_reading_is_a_longer_game():
    table = reports.compare("tokyo", None, ROOT / "examples" / "tokyo-summary-reading.toml", games=100, seed=1)
    assert (table.query("figure == 'length' and strategy == 'balanced'")["low"] > 0).all()


@pytest.mark.usefixtures("shipped_networks")
def test_a_sweep_over_two_options():
    result = document(
        "sweep",
        "tokyo",
        "--vary",
        "points_to_win=5,20",
        "--vary",
        "start_energy=0,[0,2]",
        "-p",
        2,
        "-n",
        100,
        "--seed",
        1,
    )
    lengths = {(row["points_to_win"], row["start_energy"]): row for row in result["table"] if row["figure"] == "length"}
    assert set(lengths) == {(5, "0"), (5, "[0, 2]"), (20, "0"), (20, "[0, 2]")}
    assert lengths[5, "0"]["high"] < lengths[20, "0"]["low"]


def test_three_players_with_repeated_strategies():
    result = document(
        "tournament", "monkey", "-p", 3, "-s", "random", "-s", "planner", "-s", "greedy", "-n", 3000, "--seed", 1
    )
    assert [(row["rank"], row["strategy"]) for row in result["ranking"]] == [
        (1, "planner"),
        (2, "greedy"),
        (3, "random"),
    ]
    assert result["findings"][0].startswith("planner dominates")


def test_a_ranking_survives_clones():
    ranks = reports.tournament(
        "monkey", strategies=["greedy", "planner", "random", "random", "random"], games=2000, seed=1
    ).attrs["ranking"]
    assert [(row["rank"], row["strategy"].split()[0]) for row in ranks] == [
        (1, "planner"),
        (2, "greedy"),
        *[(3, "random")] * 3,
    ]


@pytest.mark.slow
def test_balance_repairs_a_game_made_unfair_and_a_run_confirms_it():
    result = document(
        "balance",
        "tokyo",
        "-p",
        2,
        "--set",
        "start_points=[5,0]",
        "-s",
        "balanced",
        "-n",
        15_000,
        "--seed",
        1,
        "--out",
        "fix",
    )
    assert result["verdict"] == "fair"
    assert "start" in result["sentence"]
    assert result["tables"]["side-effects"]
    assert (
        abs(
            document("run", "tokyo", "--rules", "fix/balanced.toml", "-n", 100_000, "--seed", 99)["seats"][0][
                "win_rate"
            ]
            - 0.5
        )
        < 0.02
    )


@pytest.mark.slow
def test_balance_agrees_with_the_exact_solver():
    result = document(
        "balance",
        "tokyo",
        "-p",
        2,
        "--set",
        "cards=false",
        "-s",
        "perfect",
        "--tolerance",
        3,
        "-n",
        8000,
        "--seed",
        2,
        "--out",
        "fix.toml",
    )
    exact = seat_chances(load_rules("tokyo", "fix.toml"))[0]
    assert result["table"][0]["low"] < exact < result["table"][0]["high"]
    assert abs(exact - 0.5) < 0.03
    assert result["verdict"] != "unfair"


def test_balance_says_so_when_nothing_reaches_the_tolerance():
    result = document(
        "balance", "monkey", "--set", "first_hand=1", "--vary", "draw=1,2", "-s", "planner", "-n", 1000, "--seed", 1
    )
    assert result["verdict"] == "unfair"
    assert "No rule that we tried is shown to be fully fair" in result["findings"][0]


@pytest.mark.slow
def test_balance_says_when_a_fix_brings_wins_on_the_first_play_and_prefers_one_that_does_not():
    vary = {"first_hand": [4, 6], "hand": [8]}
    frame = reports.balance("monkey", vary, players=2, strategies="casual", games=40_000, seed=1)
    first, second = frame.attrs["fixes"]
    assert (first["change"], second["change"]) == ({"hand": 8}, {"first_hand": 4, "hand": 8})
    assert ["won on the first play" in " ".join(fix["costs"]) for fix in (first, second)] == [False, True]
    assert "% of the chips" in second["costs"][-1]


@pytest.mark.parametrize(
    ("game", "change", "sentence", "clauses"),
    [
        ("monkey", {"extra_tiles": [0, 3]}, "Deal 6 tiles to the first player and 8 to every other player.", 0),
        (
            "monkey",
            {"extra_tiles": [0, 1, 2]},
            "Deal 6 tiles to the first player, 6 to the second and 7 to every other player.",
            1,
        ),
        ("tokyo", {"start_energy": [0, 2]}, "Every monster but the first starts with 2 energy.", 0),
        (
            "tokyo",
            {"start_points": [*range(6)]},
            "Each monster starts with 1 point for every monster that plays before it.",
            0,
        ),
        ("tokyo", {"start_damage": [2, 0]}, "The first monster starts with 2 hearts missing.", 0),
        (
            "tokyo",
            {"start_points": [0, 1, 3]},
            "The second monster starts with 1 point, the third and any later with 3 points.",
            1,
        ),
    ],
)
def test_a_change_is_one_sentence_that_holds_for_any_player_count(game, change, sentence, clauses):
    rules = load_rules(game, players=3)
    found = proposal(rules.changed(change), [rules])
    assert (found.sentence, found.clauses) == (sentence, clauses)


def test_balance_advises_no_change_that_is_not_shown_to_help():
    frame = reports.balance("monkey", players=2, strategies="planner", games=50, seed=1)
    assert frame.attrs["findings"][0].startswith("No rule that we tried is shown to be fully fair")
    assert frame.attrs["advice"][0].startswith("Print none of these")


def test_balance_leaves_a_fair_game_alone():
    assert reports.balance(PIG, tolerance=10, games=3000, seed=1).attrs["change"] == {}


@pytest.mark.parametrize(
    ("targets", "games", "status"),
    [
        ("max_seat_gap = 20\nlength = [5, 30]\nmax_blocked = 1", 2000, 0),
        ("max_seat_gap = 20\nlength = [30, 40]", 2000, 1),
        ("max_seat_gap = 10", 20, 3),
        ("", 20, 2),
    ],
)
@pytest.mark.slow
def test_check_exits_by_its_targets(targets, games, status):
    Path("rules.toml").write_text(f'game = "monkey"\n[targets]\n{targets}')
    assert process("check", "rules.toml", "-n", games, "--seed", 1).returncode == status


def test_pig_from_outside_matches_its_known_result():
    assert_rate(rows_of(job_for(PIG, "optimal"), 1_000_000, threads=2)["winner"] == 0, 0.5306)


def test_a_tournament_ranks_on_the_decided_games():
    asked = {"players": 2, "strategies": ["brawler", "balanced"], "settings": {"max_turns": 14}}
    table = reports.tournament("tokyo", games=2000, seed=1, **asked)
    assert (table["estimate"] < 0.4).all()
    assert table["share"].sum() == pytest.approx(1)
    assert [(row["rank"], row["strategy"]) for row in table.attrs["ranking"]] == [(1, "balanced"), (2, "brawler")]


def test_a_tournaments_printed_margins_meet_the_precision():
    strategies = ["random", "greedy", "casual", "planner", "greedy:mistakes=0.5"]
    table = reports.tournament("monkey", strategies=strategies, precision=1, seed=1)
    assert "as precise as asked" in table.attrs["findings"][-1]
    assert max(row["high"] - row["low"] for rows in table.attrs["tables"].values() for row in rows) <= 0.02


def test_rule_sets_that_play_alike_are_tuned_on_separate_deals():
    words = ["tune", "monkey", "planner", "--vary", "chips=51..59", "--generations", 1, "-n", 90, "--quick"]
    rows = document(*words, "--seed", 1)["table"]
    assert len({(row["estimate"], row["low"]) for row in rows}) == len(rows) == 9


def test_a_rule_about_matches_moves_the_match_figures():
    Path("rotate.toml").write_text('next_starter = "rotate"')
    table = reports.compare("monkey", None, "rotate.toml", strategies="planner", games=20_000, seed=1)
    starts = table.set_index("figure").loc["match_starts"]
    assert starts["moved"]
    assert 0.5 < starts["after"] < 0.5 + 0.5 / table.set_index("figure").loc["match_games", "after"] < starts["before"]
    assert "surest change is in share of a match's games" in table.attrs["findings"][0]


@pytest.mark.slow
def test_every_changed_card_is_valued_on_shared_luck_and_listed():
    dearer = {f"{card.id}.cost": card.cost + 1 for card in load_rules("tokyo").deck[:59]}
    invoke("init", "tokyo", *(word for key, cost in dearer.items() for word in ("--set", f"{key}={cost}")))
    rows = document("compare", "tokyo", "deck.csv", "-s", "balanced", "-n", 1500, "--seed", 1, "--out", "out")[
        "tables"
    ]["changed-cards"]
    assert {f"{row['card']}.cost" for row in rows if row["rules"] == "after"} == dearer.keys()
    words = " ".join(word for page in PdfReader("out/report.pdf").pages for word in page.extract_text().split())
    last_page = words.partition("How this report was made")[2]
    assert all(f"{row['name']} cost = {row['cost']}" in last_page for row in rows if row["rules"] == "after")


@pytest.mark.slow
def test_a_card_edit_that_changes_no_game_changes_its_worth_by_exactly_zero():
    renamed = tuple(dataclasses.replace(card, name=f"{card.name}!") for card in load_rules("tokyo").deck)
    table = reports.compare(
        "tokyo", None, dataclasses.replace(load_rules("tokyo"), deck=renamed), strategies="balanced", games=300, seed=1
    )
    after = [row for row in table.attrs["tables"]["changed-cards"] if row["rules"] == "after"]
    assert {row["change"] for row in after} == {0}
    assert all(row["change_high"] < (row["high"] - row["low"]) / 2 for row in after if abs(row["estimate"]) > 0.05)


@pytest.mark.parametrize(("card", "warned"), [("jets", True), ("skyscraper", False)])
def test_a_sweep_of_a_price_says_if_the_bot_does_not_buy_the_card(card, warned):
    table = reports.sweep("tokyo", {f"{card}.cost": [5, 9]}, players=2, strategies="balanced", games=3000, seed=1)
    assert any("say little about that card" in text for text in table.attrs["findings"]) == warned


def test_a_sweep_names_no_fairest_among_settings_that_play_alike():
    findings = reports.sweep("monkey", {"chips": [4, 5, 6]}, games=300, seed=1).attrs["findings"]
    assert findings[0].startswith("No setting is shown to be fairer")
    assert not any("no change that matters" in text for text in findings if text.startswith("First player's"))


@pytest.mark.usefixtures("shipped_networks")
def test_a_setting_that_nobody_wins_is_not_the_fairest():
    table = reports.sweep("tokyo", {"max_turns": [1, 500]}, players=2, settings={"hearts": 20}, games=500, seed=1)
    assert table.attrs["confirmation"]["max_turns"] == 500


def test_each_of_two_looks_at_a_fix_spends_half_of_the_error():
    rules = load_rules("monkey")
    request = Request(rules, strategies=job_for("monkey", "greedy").players[:1], tolerance=0, seed=1)
    with Runner(1) as runner:
        first = Confirmation(
            request, Size(0.001), Bench(runner).play, Proposal([rules]), request.strategies
        ).first_look()[0]
    first = first.seating.standings[0].result
    wins = round(first.value * first.games)
    seats_and_looks = 2 * 2
    expected = binomtest(wins, first.games).proportion_ci(1 - 0.05 / seats_and_looks, "wilson")
    assert (first.low, first.high) == pytest.approx(tuple(expected))


def test_a_deck_argument_reaches_both_sides_and_loaded_rules():
    invoke("init", "tokyo", "--set", "jets.cost=1")
    Path("long.toml").write_text("points_to_win = 21")
    asked = {"deck": "deck.csv", "strategies": "balanced", "games": 200, "seed": 1}
    from_flags = document(
        "compare", "tokyo", "long.toml", "--deck", "deck.csv", "-s", "balanced", "-n", 200, "--seed", 1
    )
    for after in ("long.toml", load_rules("tokyo", "long.toml")):
        assert reports.compare("tokyo", None, after, **asked).attrs["findings"] == from_flags["findings"]
    assert reports.play("tokyo", rules=load_rules("tokyo"), **asked).equals(reports.play("tokyo", **asked))
    assert not reports.play("tokyo", games=200, seed=1).equals(reports.play("tokyo", **asked))
    assert "changed-cards" in reports.compare("tokyo", None, "deck.csv", games=20, seed=1).attrs["tables"]


def test_a_rules_argument_reaches_both_sides_of_a_comparison_of_decks():
    invoke("init", "tokyo")
    house = load_rules("tokyo", points_to_win=5)
    frame = reports.compare("tokyo", None, "deck.csv", rules=house, strategies="balanced", games=100, seed=1)
    usual = reports.compare("tokyo", None, "deck.csv", strategies="balanced", games=100, seed=1)
    short, full = (each.set_index("figure").loc["length", "before"] for each in (frame, usual))
    assert set(frame["estimate"]) == {0} and short < full


def test_a_varied_option_may_be_typed_as_in_a_rules_file():
    asked = {"strategies": "random", "games": 100, "seed": 1, "players": "2,3"}
    plain, loose = (reports.sweep("monkey", {key: [2, 3]}, **asked) for key in ("players", "Players"))
    assert plain.equals(loose)


def test_a_rules_file_finds_a_designers_game_beside_it_and_never_takes_the_shelfs_in_its_place():
    invoke("init", "--new-game", "village")
    Path("rules.toml").write_text('game = "village"')
    assert game_of_file(Path("rules.toml")) == "village.py"
    invoke("init", "--new-game", "pig", "--from", "pig")
    invoke("init", "pig.py", "--out", "trial")
    with pytest.raises(InputError, match=r"could be for pig\.py or pig"):
        game_of_file(Path("trial/rules.toml"))
