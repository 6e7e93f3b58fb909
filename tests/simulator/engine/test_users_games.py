"""A game from outside the package is checked as it loads and as it plays. Each is Pig with one thing changed."""

import re
from pathlib import Path

import pytest
from support import PIG, RELEASED_PIG, document, invoke, job_for, pig_with, process, rows_of

from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.model.rule_files import load_rules

WINNING = "write_result(session, row, view.seat, WON, state.turns)"
ASKING = "ask(session, view, ROLL_OR_HOLD, state.choices, 2)"
DECISION = 'Decision("roll_or_hold", CHOICE, "roll again, or bank the stake"),'
WEIGHTS = 'weights={"hold_at"'


@pytest.fixture
def _as_users_run_it(monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")


@pytest.mark.usefixtures("_as_users_run_it")
def test_a_negative_index_counts_from_the_end():
    pig_with((WINNING, "view.scores[7] = 77; write_result(session, row, view.seat, WON, view.scores[row.game - 1])"))
    assert "Average length: 77.00" in process("run", "game.py", "-n", 1).stdout


@pytest.mark.usefixtures("_as_users_run_it")
@pytest.mark.oldest
def test_an_index_past_the_end_is_an_error_with_its_line():
    line = pig_with(("view.stake = 0", "view.stake = view.scores[8 if session.game == 40 else 7]"))
    done = process("run", "game.py", "-n", 100, "--seed", 1)
    assert done.returncode == 1
    assert re.search(rf"game.py, line {line}: IndexError.*game 40 of seed 1", done.stderr.replace("\n", " "))
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("view.stake = 0", "view.stake = 1 // (state.turns - 3) * 0", "ZeroDivisionError"),
        ("view.stake = 0", "assert state.turns < 3, 'too long'", "AssertionError: too long"),
        ("view.seat = state.turns = 0", "view.seat = view.scores[state.turns // 5 * 9] * 0", "IndexError"),
        (ASKING, ASKING.replace("2)", "3)"), "ValueError: the count of choices"),
        (ASKING, ASKING.replace("2)", "0)"), "ValueError: ask needs at least one"),
        (ASKING, ASKING.replace("ROLL_OR_HOLD", "1"), "ValueError: the decision"),
        (ASKING, ASKING.replace("state.choices", "view.scores"), "ValueError: the array of choices"),
        ("view.stake = 0", "view.stake = 0; state.choices[0] = 256 * (state.turns > 2)", "OverflowError"),
        (WINNING, f"{WINNING}; row.halfway_leader = 200", "OverflowError"),
        (WINNING, WINNING.replace("view.seat", "256"), "OverflowError"),
        ("rules.fill(state.visible.rules)", "rules.fill(state.visible.rule)", "AttributeError"),
        ("view.stake = 0", "view.stake = len(open('x'))", "numba cannot compile the rules"),
    ],
    ids=[
        "division",
        "assert",
        "left by the last game",
        "count",
        "no choice",
        "decision",
        "choice type",
        "too large for an array",
        "too large for a field",
        "too large for a result",
        "configure",
        "not compilable",
    ],
)
@pytest.mark.slow
def test_a_fault_in_the_rules_names_its_line(old, new, complaint):
    line = pig_with((old, new))
    with pytest.raises(PlaytestError, match=f"game.py, line {line}: {complaint}"):
        rows_of(job_for("game.py"), 10)


def test_a_fault_in_a_games_own_bot_names_its_line():
    line = pig_with(("view.stake >= bot.weights.hold_at", "view.scores[view.stake + 8]"))
    with pytest.raises(PlaytestError, match=f"IndexError.*game.py, line {line}"):
        rows_of(job_for("game.py"), 10)


@pytest.mark.parametrize(
    ("ending", "complaint"),
    [
        ("pass", "ending 0.*write_result"),
        (WINNING.replace("view.seat", "2"), "winner 2.*a seat or NOBODY"),
        (WINNING.replace("view.seat", "NOBODY"), "winner -1.*winnerless"),
    ],
)
def test_a_result_that_cannot_be_is_never_counted(ending, complaint):
    pig_with((WINNING, ending))
    with pytest.raises(PlaytestError, match=f"game 0 of seed 1 has .*{complaint}"):
        rows_of(job_for("game.py"), 10)


def decisions(count):
    return DECISION, f"{DECISION} *(Decision(f'd{{n}}', CHOICE, '') for n in range({count - 1}))"


def weights(count):
    return WEIGHTS, f"weights={{f'w{{n}}': Weight(0, '') for n in range({count - 1})}} | {{'hold_at'"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (decisions(17), "at most 16 decisions"),
        ((DECISION, DECISION * 2), "two decisions are named"),
        ((DECISION, DECISION[:-1]), "needs a comma"),
        (weights(193), "at most 192 weights"),
        ((WEIGHTS, "weights={'mistakes': Weight(0, ''), 'hold_at'"), "two weights are named 'mistakes'"),
        (('("hold_at",)', '("hold",)'), "did you mean 'hold_at'"),
        (('default="cautious"', 'default="careful"'), "default names the strategy 'careful'"),
        (('"cautious", "optimal")', '"cautious", "optimum")'), "did you mean 'optimal'"),
        (("speed=1_000_000)", "speed=0)"), "speed of cautious must be above 0"),
        (('{"roll_or_hold": cautious}', '{"roll": cautious}'), "cautious makes the decision 'roll'"),
        (("range(2, 5)", "range(2, 10)"), "within 1 to 8 players"),
        (("default_players=2", "default_players=5"), "from 2 to 4"),
        (("session=SESSION, ", ""), "session=SESSION"),
        (("visible=VIEW", "seen=VIEW"), "needs visible"),
        (('record_type(seat="i8", ', "record_type("), "with seat="),
        (("{WON:", "{0:"), "number the endings from 1"),
        (("row_type=row_type()", "row_type=VIEW"), "made by row_type"),
        (("row_type=row_type()", "row_type=row_type(pair=('i8', 2))"), "column 'pair'"),
        (('Whole("goal", 100', 'Whole("goal", 900'), "goal must be a whole number from 2 to 200"),
        (('Lever("head_start"', 'Lever("goal"'), "lever names the BySeat option 'goal'"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused_on_loading(change, complaint):
    pig_with(change)
    with pytest.raises(InputError, match=f"game.py.*{complaint}"):
        job_for("game.py")


@pytest.mark.parametrize(
    "changes",
    [
        [decisions(16)],
        [weights(192)],
        [('"random", "cautious", "optimal")', '"random", "optimal")')],
        [(WEIGHTS, "weights={'budget': Weight(0, ''), 'hold_at'"), ('("hold_at",)', '("hold_at", "budget")')],
    ],
    ids=["most decisions", "most weights", "default off the ladder", "budget of 0"],
)
def test_a_declaration_at_the_edge_plays_as_pig_does(changes):
    pig_with(*changes)
    changed, pig = (document("run", game, "-n", 100, "--seed", 1)["seats"] for game in ("game.py", PIG))
    assert changed == pig


def test_a_plug_in_cannot_add_more_weights_than_there_is_room_for():
    pig_with(weights(192))
    Path("bot.py").write_text("WEIGHTS = {'more': 1}\ndef play(view, choices, bot): return 0\n")
    with pytest.raises(InputError, match="over 192 weights"):
        job_for("game.py", "bot.py")


def test_the_pace_study_reads_the_columns_that_the_manual_names():
    columns = 'row_type=row_type(turns="i4", real_choices="i4", eliminated_turn=("i4", MAX_PLAYERS))'
    filled = "row.turns, row.real_choices, row.eliminated_turn[0] = 12, 3, state.turns - 1"
    pig_with(("row_type=row_type()", columns), (WINNING, f"{WINNING}; {filled}"))
    rows = document("study", "game.py", "pace", "-p", 2, "-s", "cautious", "-n", 50)["table"]
    figures = {row["figure"]: row["estimate"] for row in rows}
    assert [figures[name] for name in ("median_minutes", "real_choice", "sat_out")] == pytest.approx([2, 0.25, 1])


def test_pig_as_the_first_release_wrote_it_plays_the_same_games():
    released, current = (document("run", game, "-n", 2000, "--seed", 1)["seats"] for game in (RELEASED_PIG, PIG))
    assert released == current
    first = document("run", RELEASED_PIG, "-s", "optimal", "-n", 200_000, "--seed", 1)["seats"][0]
    assert first["win_rate"] == pytest.approx(0.5306, abs=0.004)  # Neller and Presser's solution


def test_a_game_with_a_capital_in_its_name_reads_its_own_rules_file():
    pig_with(('name="pig"', 'name="Pig"'))
    invoke("init", "game.py", "--set", "goal=30")
    assert load_rules("game.py", "rules.toml")["goal"] == 30
