"""Where results go: awkward names, files that are already there, and files that a viewer has open."""

import base64
import contextlib
import errno
import getpass
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import click
import pandas as pd
import pytest
from pypdf import PdfReader
from support import COMMAND, PIG, ROOT, document, invoke, process

from playtest.reports.commands import run
from playtest.reports.commands.arguments import Asked
from playtest.reports.commands.invocation import Invocation
from playtest.reports.commands.plans import GamePlan, Step, command_plan
from playtest.reports.commands.saved_results import run_and_save
from playtest.reports.findings.sections import Finding, Section
from playtest.simulator.batch import threads
from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning
from playtest.simulator.files.atomic import FileInUse
from playtest.simulator.files.names import windows_objection
from playtest.simulator.model.registry import find_game

RUN = ["run", PIG, "-n", 50]
STUDY = ["study", PIG, "first-player", "-p", 2, "-s", "cautious", "-n", 50]
STORED = ROOT / "tests" / "fixtures" / "format-1" / "results"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX names, locales and limits")


@contextlib.contextmanager
def open_in_a_viewer(name):
    """On Windows, opening it is enough. Elsewhere, renaming and deleting are made to fail as they do there."""

    def guarded(change):
        def attempt(*paths):
            if Path(name).resolve() in [Path(path).resolve() for path in paths]:
                raise PermissionError(errno.EACCES, "Access is denied", str(paths[0]))
            change(*paths)

        return attempt

    with open(name, "rb"), pytest.MonkeyPatch.context() as patch:
        if os.name != "nt":
            patch.setattr(os, "replace", guarded(os.replace))
            patch.setattr(Path, "unlink", lambda path, missing_ok=False: path.exists() and guarded(os.unlink)(path))
        yield


@pytest.fixture
def no_more_games(monkeypatch):
    return lambda: monkeypatch.setattr(threads.Threads, "submit", lambda *_: pytest.fail("games were played again"))


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and "lock" not in path.name}


@pytest.mark.parametrize(
    ("words", "out"), [(RUN, "g.csv"), (RUN, "g.parquet"), (RUN, "folder"), (STUDY, "one.pdf"), (STUDY, "one.csv")]
)
@pytest.mark.oldest
def test_a_finished_command_shows_its_result_again(words, out, no_more_games):
    first, files = document(*words, "--out", out), contents()
    no_more_games()
    again = document(*words, "--out", out)
    assert ({**again, "files": again["files"][0]}, contents()) == ({**first, "files": first["files"][0]}, files)


@pytest.mark.parametrize(("out", "pdf"), [("again.pdf", "again.pdf"), ("again", "again/report.pdf")])
def test_a_rebuild_can_be_repeated_until_its_report_is_edited(out, pdf):
    words = ["report", "--from", STORED, "--out", out]
    invoke(*words)
    files = contents()
    invoke(*words)
    assert contents() == files
    Path(pdf).write_bytes(b"annotated")
    with pytest.raises(InputError, match="already exists"):
        invoke(*words)


def test_a_rebuild_leaves_a_page_that_the_folder_never_owned():
    Path(shutil.copytree(STORED, "old"), "report.html").write_text("mine")
    invoke("report", "--from", "old")
    assert Path("old/report.html").read_text() == "mine"


@pytest.mark.parametrize("words", [RUN, STUDY])
def test_a_file_from_another_run_or_edited_since_is_not_taken_for_this_runs(words):
    invoke(*words, "--seed", 1, "--out", "g.csv")
    for other in (["--seed", 2], ["--seed", 1, "--tolerance", 3]):
        with pytest.raises(InputError, match="already exists"):
            invoke(*words, *other, "--out", "g.csv")
    edited = Path("g.csv").read_bytes() + b"my note\n"
    Path("g.csv").write_bytes(edited)
    with pytest.raises(InputError, match="already exists"):
        invoke(*words, "--seed", 1, "--out", "g.csv")
    assert Path("g.csv").read_bytes() == edited


def test_a_file_that_appears_during_a_run_is_kept_and_so_are_the_games(monkeypatch, no_more_games):
    summarise = run.summarise
    monkeypatch.setattr(run, "summarise", lambda *each: Path("g.csv").write_bytes(b"mine") and summarise(*each))
    for _ in range(2):
        with pytest.raises(InputError, match="already exists"):
            invoke(*RUN, "--out", "g.csv")
        monkeypatch.setattr(run, "summarise", summarise)
    assert Path("g.csv").read_bytes() == b"mine"
    no_more_games()
    invoke(*RUN, "--out", "g.csv", "--overwrite")
    assert len(pd.read_csv("g.csv")) == 50


@pytest.mark.oldest
def test_the_rows_are_a_plain_table_with_the_same_line_ends_everywhere():
    invoke(*RUN, "--out", "g.csv")
    lines = Path("g.csv").read_bytes().split(b"\n")
    assert (len(lines), lines[0][:14], b"\r" in b"".join(lines)) == (52, b'"game","seed",', False)
    assert os.listdir() == ["g.csv"]


@pytest.mark.parametrize(("words", "out"), [(RUN, "g.csv"), (STUDY, "one.pdf"), (STUDY, "one.png")])
@pytest.mark.slow
def test_a_file_that_is_open_is_named_and_the_games_are_kept(words, out, no_more_games):
    Path(out).write_bytes(b"old")
    with open_in_a_viewer(out), pytest.raises(FileInUse, match=f"^{out} is open"):
        invoke(*words, "--out", out, "--overwrite")
    no_more_games()
    again = document(*words, "--out", out, "--overwrite")
    if words is RUN:
        assert again["games_per_second"] > 0
    assert Path(out).read_bytes() != b"old"


def test_a_folder_whose_report_is_open_keeps_its_games(no_more_games):
    Path("out").mkdir()
    Path("out/report.pdf").write_bytes(b"old")
    with open_in_a_viewer("out/report.pdf"), pytest.raises(FileInUse, match=r"^out.report.pdf is open"):
        invoke(*STUDY, "--out", "out", "--overwrite")
    no_more_games()
    assert not document(*STUDY, "--out", "out", "--overwrite")["partial"]


@pytest.mark.parametrize(
    ("first", "second", "held"),
    [
        ([*STUDY, "--out", "out"], [*STUDY, "--out", "out", "--overwrite"], "report.pdf"),
        ([*STUDY, "--out", "out"], ["report", "--from", "out"], "report.pdf"),
        (["init", "tokyo", "--out", "out"], ["init", "tokyo", "-p", 3, "--out", "out", "--overwrite"], "deck.csv"),
    ],
)
@pytest.mark.slow
def test_nothing_in_a_folder_is_replaced_while_one_of_its_files_is_open(first, second, held):
    invoke(*first)
    Path("out", held).write_bytes(b"annotated")
    before = contents("out")
    with open_in_a_viewer(f"out/{held}"), pytest.raises(FileInUse, match=f"^out.{held} is open"):
        invoke(*second)
    assert contents("out") == before
    invoke(*second)
    assert Path("out", held).read_bytes() != b"annotated"


@pytest.mark.parametrize(
    "words",
    [
        [*RUN, "--out", "x.xlsx"],
        [*RUN, "--out", "x.pdf"],
        [*STUDY, "--out", "x.XLSX"],
        [*STUDY, "--out", "x.toml"],
        ["tournament", PIG, "--out", "x.numbers"],
        ["report", "--from", STORED, "--out", "x.csv"],
        ["init", "monkey", "--out", "rules.toml"],
    ],
)
def test_a_kind_of_file_that_is_not_written_never_becomes_a_folder(words):
    with pytest.raises(InputError, match="writes no"):
        invoke(*words)
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["v1.2", "v1.2b", "rules.v2", "made.old"])
def test_a_folder_may_have_a_dot_in_its_name(name):
    Path("made.old").mkdir()
    invoke(*RUN, "--out", name)
    assert Path(name, "games.parquet").is_file()


def test_a_result_that_has_no_file_of_the_kind_asked_for_says_so():
    words = Section("words", "Anything?", [Finding("No chart.")])
    step = Step("words", lambda request, size, play: [words], 1)
    plan = command_plan(GamePlan(Asked().request(find_game("monkey")), (step,)))
    with pytest.raises(PlaytestError, match=r"no \.png file"):
        run_and_save(plan, Invocation(out=Path("chart.png")))


@posix_only
def test_a_name_that_looks_like_a_url_is_a_folder():
    invoke(*RUN, "--out=v1:2")
    table = document(*STUDY, "--out=v1:3")["table"]
    assert Path("v1:2/games.parquet").is_file()
    assert document("report", "--from=v1:3")["table"] == table


@pytest.mark.parametrize("name", ["v1:2", "what?.csv", "a/b|c/d", "nul", "out/Con.csv", "end."])
@pytest.mark.oldest
def test_names_that_windows_forbids(name):
    assert windows_objection(name)
    if os.name == "nt":
        with pytest.raises(click.BadParameter, match="Windows"):
            invoke(*RUN, f"--out={name}")


@pytest.mark.parametrize("name", [r"C:\games\v1.2", r"\\server\share\g.csv", "../out", ".", "console", "~old.csv"])
@pytest.mark.oldest
def test_names_that_windows_allows(name):
    assert windows_objection(name) is None


def test_a_tilde_is_the_home_folder_in_every_path(monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    invoke("init", "tokyo", "--out=~")
    Path("home/pig.py").write_bytes(Path(PIG).read_bytes())
    Path("home/weights.toml").write_bytes(b'strategy = "cautious"\n')
    invoke("show", "tokyo", "~/my_bot.py", "--rules=~/rules.toml", "--deck=~/deck.csv")
    invoke("run", "~/pig.py", "--strategy=~/weights.toml", "-n", 5, "--out=~/r.csv")
    with pytest.raises(InputError, match="home holds no playtest results"):
        invoke("report", "--from=~")
    assert (os.listdir(), Path("home/r.csv").is_file()) == (["home"], True)


@pytest.mark.parametrize(
    "words",
    [
        ["report", "--from", "a", "--from", "b"],
        ["run", "monkey", "--rules", "a.toml", "--rules", "b.toml"],
        ["run", "tokyo", "--deck", "a.csv", "--deck", "b.csv"],
        ["replay", "tokyo", "--position", "a.toml", "--position", "b.toml"],
        ["check", "monkey", "a.toml", "--rules", "b.toml"],
        ["check", "a.toml", "b.toml"],
        ["compare", "tokyo", "a.csv", "b.csv", "--deck", "c.csv"],
        ["report", "--from", "a", "--seed", 0],
    ],
)
def test_an_input_that_would_be_dropped_is_refused(words):
    with pytest.raises(click.UsageError, match=r"keep one|leave"):
        invoke(*words)


def test_a_later_flag_overrides_an_earlier_one_and_says_so():
    with pytest.warns(PlaytestWarning, match="given 50 and 24: using 24"):
        assert document(*RUN, "-n", 24)["games"] == 24


@posix_only
def test_a_disk_that_is_full_from_the_start_gets_one_sentence():
    import resource

    invoke(*RUN, "--out", "compiled")
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))  # noqa: E731
    words = [*COMMAND, *map(str, RUN), "--out", "g.csv"]
    failed = subprocess.run(words, preexec_fn=limit, capture_output=True, text=True)
    assert (failed.returncode, len(failed.stderr.splitlines()), os.listdir()) == (1, 1, ["compiled"])
    assert "disk may be full" in failed.stderr


@posix_only
def test_a_name_outside_ascii_works_in_the_c_locale():
    done = process(*RUN, "--out", "résumé.csv", "--json", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (json.loads(done.stdout)["files"], len(pd.read_csv("résumé.csv"))) == (["résumé.csv"], 50)


@posix_only
def test_a_name_in_no_known_encoding_gets_one_sentence():
    done = process(*RUN, "--out", os.fsdecode(b"r\xe9.csv"), PYTHONUTF8="1")
    assert (done.returncode, len(done.stderr.splitlines()), os.listdir()) == (2, 1, [])


@posix_only
def test_overwriting_a_link_replaces_its_target_and_a_private_file_stays_private():
    Path("shared").mkdir()
    Path("shared/rows.csv").write_text("old")
    Path("shared/rows.csv").chmod(0o600)
    Path("link.csv").symlink_to("shared/rows.csv")
    invoke(*RUN, "--out", "link.csv", "--overwrite")
    assert Path("link.csv").is_symlink()
    assert (len(pd.read_csv("shared/rows.csv")), Path("shared/rows.csv").stat().st_mode & 0o777) == (50, 0o600)
    invoke(*RUN, "--out", "folder")
    Path("folder/games.parquet").chmod(0o600)
    invoke(*RUN, "--out", "folder", "--overwrite")
    assert Path("folder/games.parquet").stat().st_mode & 0o777 == 0o600


@pytest.mark.oldest
def test_pages_name_no_folder_and_hold_no_control_character_but_do_hold_the_remarks():
    folder = Path("secret client").resolve()
    folder.mkdir()
    (folder / "bots.py").write_text("import random\ndef play(view, choices, bot): return random.randrange(2)")
    (folder / "pig.py").write_text(Path(PIG).read_text("utf-8").replace('title="Pig"', 'title="Pig\\x1b[31m"'), "utf-8")
    with pytest.warns(PlaytestWarning, match="will not repeat"):
        invoke("study", folder / "pig.py", "first-player", "-s", folder / "bots.py", "-n", 50, "--out", "out")
    page, pdf = Path("out/report.html").read_text("utf-8"), PdfReader("out/report.pdf")
    drawn = "".join(base64.b64decode(each).decode() for each in re.findall(r"svg\+xml;base64,([^\"]+)", page))
    for text in (page + drawn, " ".join(each.extract_text() for each in pdf.pages)):
        assert "bots.py, line 2: games will not repeat" in text
        assert "Pig?[31m" in text
        assert "secret" not in text and "\x1b" not in text


def test_a_remark_about_a_sheet_is_in_the_report():
    Path("deck.csv").write_text("name,cost,type,points,Qty\nKiosk,3,discard,1,30\n")
    with pytest.warns(PlaytestWarning, match="'Qty' as copies"):
        invoke("study", "tokyo", "pace", "--deck", "deck.csv", "-p", 2, "-s", "balanced", "-n", 50, "--out", "out")
    assert "deck.csv: reading 'Qty' as copies" in html.unescape(Path("out/report.html").read_text("utf-8"))


@pytest.mark.slow
def test_charts_are_the_same_from_a_notebooks_shell_and_under_a_dark_theme():
    Path("matplotlibrc").write_text("savefig.facecolor: black\nfigure.facecolor: black\nlines.linewidth: 9\n")
    done = process(*STUDY, "--seed", 1, "--out", "dark", MPLBACKEND="module://matplotlib_inline.backend_inline")
    assert done.returncode == 0, done.stderr
    Path("matplotlibrc").unlink()
    invoke(*STUDY, "--seed", 1, "--out", "usual")
    assert Path("dark/pig-first-player.png").read_bytes() == Path("usual/pig-first-player.png").read_bytes()


@pytest.mark.parametrize("name", ["~old.csv", "[ab].csv", "%HOME%.csv"])
@pytest.mark.slow
def test_an_argument_is_taken_as_typed(name):
    """On Windows, click would expand each of these."""
    Path("a.csv").touch()
    assert process(*RUN, "--out", name).returncode == 0
    assert len(pd.read_csv(Path(name).resolve())) == 50


def test_a_folder_that_is_named_like_somebodys_home_holds_its_own_tables():
    folder = Path(f"~{getpass.getuser()}")
    invoke(*RUN, "--out", folder)
    assert len(pd.read_parquet(next(folder.resolve().glob("*.parquet")))) == 50
    with contextlib.chdir(folder):
        invoke("study", PIG, "pace", "-n", 50, "--out", folder)
        invoke("report", "--from", folder, "--out", "again")
        assert Path("again/pig-pace.csv").read_bytes() == (folder / "pig-pace.csv").read_bytes()


def test_pages_name_no_folder_of_a_deck_that_only_a_rules_file_names():
    Path("secret").mkdir()
    Path("secret/deck.csv").write_text("name,cost,type,points,artist\nMedal,3,discard,2,Ann\n")
    Path("rules.toml").write_text(f'deck = "{Path("secret/deck.csv").absolute().as_posix()}"')
    with pytest.warns(PlaytestWarning, match="artist"):
        invoke(
            "study", "tokyo", "pace", "-p", 2, "-s", "random", "-n", 20, "--rules", "rules.toml", "--out", "page.html"
        )
    page = Path("page.html").read_text("utf-8")
    assert "deck.csv" in page and not re.search(r"secret[/\\]", page)


def test_a_folder_with_somebody_elses_manifest_is_refused_and_left_as_it_was():
    Path("site").mkdir()
    Path("site/manifest.json").write_text('{"name": "my site"}')
    with pytest.raises(InputError):
        invoke("study", "monkey", "pace", "-s", "random", "-n", 20, "--out", "site", "--overwrite")
    assert [file.name for file in Path("site").iterdir()] == ["manifest.json"]
