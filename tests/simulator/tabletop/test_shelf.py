"""The games on the shelf, and the two built-in games as they are written on the kit."""

from pathlib import Path

import numpy as np
import pytest
from support import assert_rate, document, invoke, job_for, rows_of
from tabletop_games import as_python, loaded

from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError
from playtest.simulator.model.registry import find_game, game_argument, game_remarks, shelf

GAMES = Path(__file__).parent / "games"


def test_the_shelf_is_listed_and_its_games_are_short():
    listed = document("show")["shelf"]
    assert [row["name"] for row in listed] == list(shelf()) and len(listed) >= 12
    assert all(row["about"] for row in listed)
    assert all(len(path.read_text("utf-8").splitlines()) < 120 for path in shelf().values())


@pytest.mark.slow
@pytest.mark.parametrize("name", shelf())
def test_a_game_on_the_shelf_loads_cleanly_and_gives_the_same_rows_as_its_python(name):
    game = find_game(name)
    assert game.compiles and not game_remarks(game) and game_argument(game) == name
    job = job_for(game, "random", players=game.player_counts[-1])
    assert np.array_equal(rows_of(job, 2), rows_of(as_python(job), 2))
    assert replay(job).events[-1]["text"].startswith("The game ends because")
    assert "unfinished" not in {game.endings[each] for each in rows_of(job, 2000)["ending"]}


@pytest.mark.slow
def test_a_copy_from_the_shelf_has_its_own_name_and_sheets_and_plays_alike():
    invoke("init", "--new-game", "Night Boats", "--from", "ferries")
    assert {path.name for path in Path().iterdir()} == {
        "night_boats.py",
        "night_boats_flags.csv",
        "night_boats_passengers.csv",
    }
    copy = find_game("night_boats.py")
    assert copy.name == "night_boats"
    assert np.array_equal(rows_of(job_for(copy, "random"), 50), rows_of(job_for("ferries", "random"), 50))


def test_a_copy_of_a_game_that_is_not_on_the_shelf_is_refused():
    with pytest.raises(InputError, match="no game 'gravel': did you mean 'gavel'"):
        invoke("init", "--new-game", "mine", "--from", "gravel")
    assert not list(Path().iterdir())


def assert_alike(one, other):
    """Two samples have the same mean, to within four standard errors."""
    assert abs(one.mean() - other.mean()) < 4 * np.sqrt(one.var() / len(one) + other.var() / len(other))


@pytest.mark.slow
def test_monkey_on_the_kit_gives_the_known_figures_for_random_and_greedy_players():
    game = loaded(str(GAMES / "kit_monkey.py"))
    rows = rows_of(job_for(game, "random"), 60_000)
    assert_rate(rows["winner"] == 0, 0.5039)
    assert abs(rows["length"].mean() - 21.99) < 4 * rows["length"].std() / len(rows) ** 0.5 + 0.005
    for players, others in ((2, ["random"]), (3, [])):
        ours = rows_of(job_for(game, str(GAMES / "kit_greedy.py"), *others, players=players), 40_000)
        built_in = rows_of(job_for("monkey", "greedy", *others, players=players), 200_000)
        assert_alike(ours["winner"] == 0, built_in["winner"] == 0)
        assert_alike(ours["length"], built_in["length"])


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_tokyo_on_the_kit_gives_the_built_in_games_figures_for_brawlers(players):
    ours = rows_of(job_for(loaded(str(GAMES / "kit_tokyo.py")), str(GAMES / "kit_brawler.py"), players=players), 40_000)
    built_in = rows_of(job_for("tokyo", "brawler", players=players, cards=False), 200_000)
    for seat in range(players):
        assert_alike(ours["winner"] == seat, built_in["winner"] == seat)
    assert_alike(ours["length"], built_in["length"])
