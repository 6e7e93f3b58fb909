from pathlib import Path

import pytest
from support import document, job_for, process, rows_of

from playtest import reports
from playtest.simulator.errors import InputError, PlaytestWarning, StrategyError


def bot(*body, name="play", top=""):
    Path("bot.py").write_text(f"{top}\ndef {name}(view, choices, bot):\n" + "".join(f"    {line}\n" for line in body))
    return f"bot.py:{name}"


def test_a_plug_in_plays_exactly_like_the_same_strategy_built_in():
    spec = bot("return random_below(bot, len(choices))", top="from playtest.simulator import random_below")
    assert (rows_of(job_for("monkey", spec), 500) == rows_of(job_for("monkey", "random"), 500)).all()


def test_a_plug_in_overrides_one_decision_and_takes_the_rest_from_its_base():
    spec = bot(
        "return int(view.monsters[view.seat].hearts <= bot.weights.low)",
        name="leave",
        top="BASE = 'brawler'\nWEIGHTS = {'low': 5}",
    )
    brawlers = rows_of(job_for("tokyo", "brawler"), 500)
    assert (rows_of(job_for("tokyo", spec), 500) == brawlers).all()
    assert (rows_of(job_for("tokyo", f"{spec}:low=8"), 500) != brawlers).any()


def test_a_function_from_a_notebook_or_under_njit():
    import numba

    def first(view, moves, bot):
        return 0

    plain, jitted = (reports.play("monkey", games=50, seed=1, strategies=each) for each in (first, numba.njit(first)))
    assert plain.equals(jitted)


@pytest.mark.parametrize("answer", ["len(choices)", "-1"])
def test_an_illegal_choice_names_the_strategy_game_hand_and_moves(answer):
    with pytest.raises(
        StrategyError, match=r"(?s)bot.py:play.* game 0 of seed 1.*bot.py, line 2.*hands \[\[.*Legal choices: 0: "
    ):
        rows_of(job_for("monkey", bot(f"return {answer}")), 10)


@pytest.mark.filterwarnings("ignore::playtest.simulator.errors.PlaytestWarning")
@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (
            "return 1 // (view.seat - view.seat) if view.turns > 99 else 1 // (len(choices) - len(choices))",
            "ZeroDivisionError.*line 3",
        ),
        ("return choices[len(choices)].tiles", "IndexError.*line 3"),
        ("raise ValueError('no')", "ValueError: no.*line 3"),
        ("return '88'", "returned '88'.*line 2"),
        ("return 0.5", "returned 0.5"),
        ("pass", "returned None"),
        ("view.hand[3] = 9; return 0", "read-only"),
        ("view.pile_size = 0; return 0", "read-only"),
        ("choices[0].tiles = 9; return 0", "read-only"),
        ("return view.pile[0]", "AttributeError"),
    ],
)
def test_a_plug_in_that_misbehaves_gets_its_own_file_and_line(line, complaint):
    with pytest.raises(StrategyError, match=complaint):
        rows_of(job_for("monkey", bot(line)), 10)


@pytest.mark.parametrize(
    ("top", "complaint"),
    [
        ("import no_such_thing", "bot.py, line 1: ModuleNotFoundError"),
        ("x = (", "bot.py, line 1: SyntaxError"),
        ("BASE = 'planer'", "did you mean 'planner'"),
        ("BASE = 'bot.py'", "built on itself"),
        ("WEIGHTS = {'a': 'b'}", "must be a number"),
        ("PLAYTEST_FORMAT = 2", "upgrade"),
    ],
)
def test_a_file_that_cannot_be_loaded(top, complaint):
    with pytest.raises(InputError, match=complaint):
        job_for("monkey", bot("return 0", top=top))


def test_code_that_numba_cannot_compile_runs_as_python_with_a_warning():
    compiled = rows_of(job_for("monkey", bot("return len(choices) - 1")), 20)
    with pytest.warns(PlaytestWarning, match="bot.py, line 3.*slower"):
        rows = rows_of(
            job_for("monkey", bot("return int(Fraction(len(choices) - 1))", top="from fractions import Fraction")), 20
        )
    assert (rows == compiled).all()


def test_small_fields_do_not_overflow_when_a_plug_in_runs_as_python():
    line = "return (choices[0].rank * 1000 + view.hand[5] * 300) % len(choices)"
    compiled = rows_of(job_for("monkey", bot(line)), 20)
    with pytest.warns(PlaytestWarning):
        assert (rows_of(job_for("monkey", bot("print(end='')", line)), 20) == compiled).all()


def test_a_printing_plug_in_does_not_spoil_json():
    with pytest.warns(PlaytestWarning):
        assert (
            document("run", "monkey", "-n", 2, "-s", bot("print('hello')", "return 0", top="print('loading')"))["games"]
            == 2
        )


def test_the_command_works_beside_the_users_own_modules():
    for folder in ("reports", "simulator"):
        Path(folder).mkdir()
        Path(folder, "__init__.py").write_text("raise RuntimeError")
    Path("strategies.py").write_text("def play(view, moves, bot):\n    return 0\n")
    assert process("run", "monkey", "-n", 10, "-s", "strategies.py:play").returncode == 0


def test_a_failing_plug_in_exits_with_1_and_no_traceback():
    done = process("run", "monkey", "-n", 10, "-s", bot("return 99"))
    assert (done.returncode, "Traceback" in done.stderr, "returned 99" in done.stderr) == (1, False, True)
