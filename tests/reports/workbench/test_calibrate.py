"""Playtest logs against the bots. Every log here is simulated."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from support import document, invoke, job_for, rows_of

from playtest import reports
from playtest.reports.playing.likeness import Outcomes, likeness
from playtest.reports.playing.logs import LoggedGame, read_log
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import load_rules

pytestmark = pytest.mark.filterwarnings("ignore:.*(reading '|taken as notes)")


def entries(rows, players):
    return [LoggedGame((None,) * players, int(row["winner"]) % (players + 1), int(row["length"])) for row in rows]


def share_rejected(game, strategy, counts, games, logs, change=lambda log: log):
    tallies, played = {}, {}
    for players in counts:
        job = job_for(game, strategy, players=players)
        tallies[(None,) * players] = Outcomes(job, 1).task.reduce([rows_of(job, 20_000)], [job])
        played[players] = rows_of(job_for(game, strategy, players=players, seed=2), games * logs).reshape(logs, -1)
    own = ([entry for players in counts for entry in entries(played[players][at], players)] for at in range(logs))
    return np.mean([any(row.differs for row in likeness(change(log), tallies, job.rules.game, 1)) for log in own])


@pytest.mark.parametrize(("game", "counts", "games"), [("monkey", [2], 20), ("tokyo", [3, 4], 40)])
@pytest.mark.slow
def test_a_levels_own_logs_are_accepted_about_95_times_in_100(game, counts, games, monkeypatch):
    monkeypatch.setattr("playtest.reports.statistics.agreement.IMAGINED_LOGS", 399)
    assert 0.02 < share_rejected(game, "casual", counts, games, 500) < 0.08


@pytest.mark.parametrize(("games", "least", "most"), [(600, 0.9, 1), (12, 0, 0.25)])
def test_a_planted_gap_is_rejected_only_with_the_games_to_show_it(games, least, most):
    def favour_the_first(log):
        return [LoggedGame(each.seats, each.winner if at % 4 else 0, each.length) for at, each in enumerate(log)]

    assert least <= share_rejected("monkey", "casual", [2], games, 30, favour_the_first) <= most


def test_the_rows_of_a_run_are_a_log_that_tells_the_levels_apart():
    invoke("run", "tokyo", "-p", 3, "-s", "brawler", "-n", 60, "--seed", 1, "--out", "games.csv")
    result = document("calibrate", "tokyo", "games.csv", "-s", "brawler", "-s", "balanced", "-n", 5000, "--seed", 2)
    assert result["verdicts"] == {"brawler": "agrees", "balanced": "differs"}
    assert {"figure", "people", "bots", "verdict"} <= result["table"][0].keys()
    assert result["table"][0]["people"] == (rows_of(job_for("tokyo", "brawler", players=3), 60)["winner"] == 0).mean()
    assert any("leave the fairness of the seats to the bots" in text for text in result["findings"])


def test_a_turn_takes_all_the_minutes_over_all_the_turns():
    Path("log.csv").write_text("players,winner,turns,minutes\n" + "4,1,30,20\n4,2,20,10\n3,3,10,\n" * 5)
    frame = reports.calibrate("tokyo", "log.csv", strategies="balanced", games=500, seed=1)
    assert frame.attrs["seconds_per_turn"]["estimate"] == pytest.approx(30 * 60 / 50)
    assert frame.attrs["advice"][0].endswith("--seconds-per-turn 36")


def test_minutes_alone_are_spread_over_the_bots_turns():
    Path("log.csv").write_text("winner,minutes\n1,4\n2,6\n")
    frame = reports.calibrate("monkey", "log.csv", players=2, strategies="greedy", games=20_000, seed=1)
    turns = rows_of(job_for("monkey", "greedy"), 20_000)["turns"].mean()
    assert frame.attrs["seconds_per_turn"]["estimate"] == pytest.approx(300 / turns, rel=0.03)


@pytest.mark.parametrize(
    "text",
    [
        "players,winning_seat,length,minutes\n4,2,30,65\n3,nobody,,\n",
        "Our playtests\n\nDate;Player count;Winner;Winning seat;# of turns;Time (min)\n"
        "1.2.;4p;Ann;2nd;30 turns;1h 5m\n2.2.;3;-;none;?;n/a\n",
        "\ufeffSpieler\tGewinner\tTurns\tDauer\r\n4,0\tP2\t30,0\t65,0\r\n\t\t\t\r\n3\tniemand\t\t\r\n",
        "Won by,Players,Game length,Duration\nsecond player,4 players,~30,1:05:00\nDraw,3,,\n",
    ],
)
def test_a_log_is_read_as_groups_keep_it(text):
    Path("log.csv").write_text(text, "utf-8", newline="")
    expected = [LoggedGame((None,) * 4, 1, 30, None, 65), LoggedGame((None,) * 3, 3)]
    assert read_log(Path("log.csv"), load_rules("tokyo"), ()) == expected


def test_a_workbook_is_a_log():
    book = openpyxl.Workbook()
    for row in (["Players", "Winner", "Rounds", "Turns"], [2, "first", 9, 21]):
        book.active.append(row)
    book.save("log.xlsx")
    assert read_log(Path("log.xlsx"), load_rules("monkey"), ()) == [LoggedGame((None, None), 0, 9, 21)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("players,winner\n2,1\n2,3\n", "line 3.*from 1 for whoever started to 2"),
        ("players,winner\n2,1\n2,0\n", "line 3.*from 1 for whoever started"),
        ("players,winner\n2,1\n2,Ann\n", "line 3.*has 'Ann'"),
        ("players,winner\n2,Ann\n", "'winning_seat' is missing"),
        ("players,winner\n9,1\n", "from 2 to 6"),
        ("winner\n1\n", "number of players is missing"),
        ("players,winner,minutes\n2,1,1:05\n", "hours or minutes"),
        ("players,winner,minutes\n2,1,-5\n", "must be a number"),
        ("players,winner,minutes\n2,1,25:30:00\n", "26 hours"),
        ("players,winner,seat\n2,Ann,1\n", "'winning_seat' is missing"),
        ("players,winner\n", "no finished game"),
    ],
)
def test_a_log_that_cannot_be_trusted_is_refused(text, complaint):
    Path("log.csv").write_text(text)
    with pytest.raises(InputError, match=complaint):
        read_log(Path("log.csv"), load_rules("tokyo"), ())


def test_abandoned_games_and_totals_are_left_out():
    Path("log.csv").write_text("players,winner,turns\n4,1,30\n4,abandoned,5\n,,35\nTotal,,35\n")
    with pytest.warns(match="line 3, line 4, line 5"):
        assert read_log(Path("log.csv"), load_rules("tokyo"), [4]) == [LoggedGame((None,) * 4, 0, 30)]


def test_games_that_reached_the_cap_count_in_nobodys_average_length():
    flags = ["-s", "balanced", "--set", "max_turns=15"]
    invoke("run", "tokyo", "-p", 3, *flags, "-n", 200, "--seed", 2, "--out", "rows.csv")
    assert document("calibrate", "tokyo", "rows.csv", *flags, "-n", 5000, "--seed", 1)["verdicts"] == {
        "balanced": "agrees"
    }


def test_one_timed_game_gives_no_seconds_to_use():
    Path("log.csv").write_text("players,winner,turns,minutes\n4,1,30,20\n")
    assert not any(
        "seconds" in text
        for text in reports.calibrate("tokyo", "log.csv", strategies="balanced", games=50).attrs["advice"]
    )


def exported_plays(more_heading="", more_cell=""):
    """In BoardGameGeek's layout. People are not listed as they sat, and the one in seat 2 always wins."""
    parts = ("username", "name", "startposition", "color", "score", "new", "win")
    people = ",".join(f"player {number} {part}" for number in (1, 2, 3, 4) for part in parts)
    seated = ",Ann,3,,,,0,,Bo,1,,,,0,,Cy,2,,,,1" + "," * len(parts)
    plays = [*(("King of Tokyo", minutes) for minutes in (30, 25, 35, 20, 40)), ("Some Long Game", 180)]
    lines = [
        f"{at},1,{game},01/01/2025,Home,{minutes},,{seated}{more_cell}" for at, (game, minutes) in enumerate(plays)
    ]
    return "\n".join([f"play ID,game ID,game name,date,location,length,comments,{people}{more_heading}", *lines])


@pytest.mark.parametrize("more", [(), (",players,winner", ",3,2")], ids=["as exported", "with columns added"])
def test_an_export_of_plays_counts_minutes_and_only_this_game(more):
    Path("plays.csv").write_text(exported_plays(*more))
    with pytest.warns(PlaytestWarning, match="other games: Some Long Game"):
        log = read_log(Path("plays.csv"), load_rules("tokyo"), ())
    assert log == [LoggedGame((None,) * 3, 1, minutes=minutes) for minutes in (30, 25, 35, 20, 40)]


@pytest.mark.parametrize("shown_as", ["h:mm", "hh:mm:ss"])
def test_a_time_that_a_spreadsheet_took_for_hours_is_refused(shown_as):
    book = openpyxl.Workbook()
    book.active.append(["players", "winner", "time"])
    book.active.append([2, 1, datetime.time(8, 30)])
    book.active["C2"].number_format = shown_as
    book.save("log.xlsx")
    with pytest.raises(InputError, match=r"8:30.* could be hours or minutes"):
        read_log(Path("log.xlsx"), load_rules("tokyo"), ())


def test_a_line_of_averages_is_no_game_even_if_it_could_be_one():
    Path("log.csv").write_text("date,players,winner,turns\n3 May,4,1,30\n4 May,4,3,20\nDurchschnitt,4,2,25\n")
    with pytest.warns(PlaytestWarning, match="totals: 'Durchschnitt' on line 4"):
        assert len(read_log(Path("log.csv"), load_rules("tokyo"), ())) == 2


@pytest.mark.parametrize(
    ("cell", "minutes"),
    [("90s", 1.5), ("45 sec", 0.75), ("1500 seconds", 25), ("1h 30s", 60.5), ("1 Stunde", 60), ("25m 30s", 25.5)],
)
def test_seconds_are_not_taken_for_minutes(cell, minutes):
    Path("log.csv").write_text(f"players,winner,time\n2,1,{cell}\n")
    assert read_log(Path("log.csv"), load_rules("tokyo"), ())[0].minutes == minutes


@pytest.mark.parametrize(
    ("titles", "remark", "counted"),
    [
        (("King of Tokyo", "Tokyo Highway", "Catan"), "other games: Tokyo Highway, Catan", 1),
        (("Azul", "7 Wonders"), "no row names King of Tokyo", 2),
        (("Tokyo Highway",), "counted as its plays: Tokyo Highway", 1),
    ],
)
def test_plays_of_other_games_are_never_counted_in_silence(titles, remark, counted):
    Path("log.csv").write_text("game,players,winner\n" + "".join(f"{title},2,1\n" for title in titles))
    with pytest.warns(PlaytestWarning, match=remark):
        assert len(read_log(Path("log.csv"), load_rules("tokyo"), ())) == counted
