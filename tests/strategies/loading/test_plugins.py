from pathlib import Path
from types import SimpleNamespace

import pytest
from support import document, job_for, process, rows_of

from playtest import reports
from playtest.simulator.errors import InputError, PlaytestWarning, StrategyError
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.plugins import plugin_from_file
from playtest.strategies.loading.recipes import load_players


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
        ("return view.pile[0]", "line 3: view has no 'pile'"),
    ],
)
def test_a_plug_in_that_misbehaves_gets_its_own_file_and_line(line, complaint):
    with pytest.raises(StrategyError, match=complaint) as caught:
        rows_of(job_for("monkey", bot(line)), 10)
    assert "bot.py, line " in str(caught.value)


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


@pytest.mark.filterwarnings("ignore:.*runs as Python")
@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("import numpy as np", "return np.random.default_rng().integers(len(choices))"),
        ("import numpy as np; luck = np.random.default_rng(1)", "return luck.integers(len(choices))"),
        ("from numpy.random import default_rng", "return default_rng().integers(len(choices))"),
        ("from random import randrange", "return randrange(len(choices))"),
        ("from random import random", "return int(random() * len(choices))"),
        ("", "import random; return random.randrange(len(choices))"),
    ],
)
def test_luck_from_elsewhere_gets_a_warning(top, line):
    with pytest.warns(PlaytestWarning, match="bot.py, line 2: games will not repeat"):
        rows_of(job_for("monkey", bot(line, top=top)), 2)


@pytest.mark.filterwarnings("error::playtest.simulator.errors.PlaytestWarning")
@pytest.mark.parametrize(
    "lines",
    [
        ("import helper", "return helper.last(choices)"),
        ("from tools.deeper import last as final", "return final(choices)"),
        ("import tools.deeper", "return tools.deeper.last(choices)"),
    ],
)
def test_a_function_may_import_a_file_beside_its_own(lines):
    Path("tools").mkdir()
    Path("helper.py").write_text("def last(choices):\n    from tools import deeper\n    return deeper.last(choices)\n")
    Path("tools/deeper.py").write_text("def last(choices):\n    return len(choices) - 1\n")
    expected = rows_of(job_for("monkey", bot("return len(choices) - 1")), 20)
    job = job_for("monkey", bot(*lines))
    assert (rows_of(job, 20) == expected).all()
    assert "tools/deeper.py" in job.players[0].sources


def test_the_line_that_numba_objects_to_may_be_in_a_helper():
    top = "from fractions import Fraction\ndef half(count):\n    return int(Fraction(count, 2))"
    with pytest.warns(PlaytestWarning, match="bot.py, line 3: .*Fraction"):
        rows_of(job_for("monkey", bot("return half(len(choices))", top=top)), 2)


def picker(share):
    def pick(view, moves, bot):
        return int(share * (len(moves) - 1))

    return pick


def names_of(*specs):
    return [player.name for player in load_players(load_rules("monkey").game, specs)]


def test_two_functions_with_one_name_are_two_strategies_that_change_seats():
    games = reports.play("monkey", strategies=[picker(0), picker(1)], games=10, seed=1)
    assert games["strategy_0"].value_counts().to_dict() == {"pick": 5, "pick#2": 5}


def test_one_function_given_twice_is_one_strategy():
    first, second = picker(0), picker(1)
    assert names_of(first, second, first, second) == ["pick", "pick#2", "pick", "pick#2"]
    assert names_of("greedy", " greedy") == ["greedy", "greedy"]


def test_a_function_never_takes_the_name_of_another_strategy():
    def greedy(view, moves, bot):
        return 0

    posing = picker(0)
    posing.__name__ = bot("return 0")
    assert names_of(greedy) == ["greedy#2"]
    assert names_of(posing, "bot.py:play") == ["bot.py:play#2", "bot.py:play"]


@pytest.mark.parametrize("names", [("bid", "play"), ("bid", "bid_again")])
def test_each_function_makes_the_decision_of_its_own_name(names):
    Path("bot.py").write_text("".join(f"def {name}(view, choices, bot): return 0\n" for name in names))
    game = SimpleNamespace(decisions=[SimpleNamespace(name=name) for name in names])
    decisions = plugin_from_file(game, Path("bot.py"), None).decisions
    assert {name: function.__name__ for name, function in decisions.items()} == {name: name for name in names}


@pytest.mark.filterwarnings("error:.*runs as Python")
def test_a_helper_compiles_with_defaults_and_keywords():
    helper = "def pick(count, back=1, scale=1.0, *, ahead=0, more=0): return int((count - back) * scale) + ahead + more"
    spec = bot("return pick(ahead=0, count=len(choices))", top=helper)
    with_a_helper = rows_of(job_for("monkey", spec), 100)
    assert (with_a_helper == rows_of(job_for("monkey", bot("return len(choices) - 1")), 100)).all()
