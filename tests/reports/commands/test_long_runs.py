"""Saved results and interruptions, with real processes."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from support import COMMAND, PIG, ROOT, assert_same_rows, document, invoke, process

from playtest import reports
from playtest.simulator.errors import InputError

pytestmark = pytest.mark.slow

SWEEP = ["sweep", "monkey", "--vary", "bombs=2,4,6", "-s", "planner", "-n", "150000"]
STUDY = ["study", "monkey", "first-player", "-p", "2", "-s", "greedy", "-n", "300"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


def start(*words):
    return subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for(condition, running):
    deadline = time.monotonic() + 300
    while not condition():
        assert running.poll() is None, running.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_saved_progress(pattern):
    return any(b"deals" in file.read_bytes() for file in Path().glob(f"{pattern}/.playtest-progress"))


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text("utf-8"))


@posix_only
def test_ctrl_c_keeps_finished_work_and_the_same_command_goes_on():
    running = start(*SWEEP, "--threads", 1)
    wait_for(lambda: has_saved_progress("playtest-out/*"), running)
    running.send_signal(signal.SIGINT)
    assert "partial" in running.communicate()[1]
    left = manifest("playtest-out/monkey-sweep")
    assert (running.returncode, left["status"]) == (130, "partial")
    resumed = document(*SWEEP)
    assert (resumed["seed"], manifest("playtest-out/monkey-sweep")["status"]) == (left["seed"], "complete")
    assert resumed["table"] == document(*SWEEP, "--seed", left["seed"], "--out", "unbroken")["table"]


def test_a_run_killed_at_random_moments_ends_with_the_rows_of_an_unbroken_one():
    words, luck = ["run", "tokyo", "-n", 500_000, "--threads", 1, "--out", "rows.parquet"], random.Random(1)
    for parts in (1, 2, 3):
        running = start(*words)
        wait_for(lambda parts=parts: len(list(Path().glob("rows.parquet.partial/.playtest-rows-*"))) >= parts, running)
        time.sleep(luck.uniform(0, 0.5))
        running.kill()
        running.communicate()
        assert not Path("rows.parquet").exists()
    seed = document(*words)["seed"]
    assert_same_rows(pd.read_parquet("rows.parquet"), reports.play("tokyo", games=500_000, seed=seed))
    assert not Path("rows.parquet.partial").exists()


@posix_only
def test_a_full_disk_is_reported_and_the_run_goes_on_afterwards():
    import resource

    words = ["run", "monkey", "-n", "400000", "--seed", "1", "--out", "rows.csv"]
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, 5_000_000))  # noqa: E731
    failed = subprocess.run([*COMMAND, *words], preexec_fn=limit, capture_output=True, text=True)
    assert (failed.returncode, "Traceback" in failed.stderr, Path("rows.csv").exists()) == (1, False, False)
    assert "repeat the command" in failed.stderr
    assert "Going on" in process(*words).stderr
    assert (
        pd.read_csv("rows.csv")["length"].tolist() == reports.play("monkey", games=400_000, seed=1)["length"].tolist()
    )


def test_two_processes_cannot_write_one_folder():
    running = start(
        "sweep", "monkey", "--vary", "bombs=2,4", "-s", "planner", "-n", "1e9", "--threads", 1, "--out", "out"
    )
    try:
        wait_for(Path("out/manifest.json").exists, running)
        with pytest.raises(InputError, match="Another playtest"):
            invoke(*STUDY, "--out", "out", "--overwrite")
    finally:
        running.kill()
        running.communicate()
    with pytest.raises(InputError, match="partial"):
        invoke("report", "--from", "out")


def test_nothing_is_overwritten_unasked():
    invoke(*STUDY, "--seed", 1, "--out", "out")
    Path("out/notes.txt").write_text("mine")
    Path("out/report.pdf").write_text("annotated")
    invoke(*STUDY, "--seed", 1, "--out", "out")
    assert Path("out/report.pdf").read_text() == "annotated"
    with pytest.raises(InputError, match="another run's results"):
        invoke(*STUDY, "--seed", 2, "--out", "out")
    invoke("tournament", PIG, "-n", 100, "--out", "out", "--overwrite")
    assert (Path("out/notes.txt").read_text(), list(Path("out").glob("monkey-*"))) == ("mine", [])
    for name, words in (
        ("rows.csv", ["run", "monkey", "--out", "rows.csv"]),
        ("rules.toml", ["init", "monkey"]),
        ("report.pdf", [*STUDY, "--out", "."]),
    ):
        Path(name).write_text("mine")
        with pytest.raises(InputError, match="--overwrite"):
            invoke(*words)
        assert Path(name).read_text() == "mine"


def test_without_out_each_run_gets_its_own_folder():
    assert document(*STUDY)["files"][0] != document(*STUDY)["files"][0]


def test_a_copied_folder_holds_everything_and_is_rebuilt_without_playing():
    invoke("init", "tokyo", "--set", "jets.cost=1")
    made = document(
        "study", "tokyo", "first-player", "-p", 2, "--rules", "rules.toml", "-s", "my_bot.py", "-n", 200, "--out", "out"
    )
    shutil.copytree("out", "elsewhere", ignore=shutil.ignore_patterns("*.pdf", "*.png", "*.csv"))
    game = manifest("elsewhere")["games"][0]
    assert next(card["cost"] for card in game["deck"] if card["id"] == "jets") == 1
    assert game["strategies"][-1]["sources"]["my_bot.py"]["text"] == Path("my_bot.py").read_text("utf-8")
    Path("my_bot.py").unlink()
    rebuilt = process("report", "--from", "elsewhere", "--json", PLAYTEST_CACHE="cache")
    assert json.loads(rebuilt.stdout)["table"] == made["table"]
    assert not Path("cache").exists()
    assert [page.extract_text() for page in PdfReader("elsewhere/report.pdf").pages] == [
        page.extract_text() for page in PdfReader("out/report.pdf").pages
    ]


def test_files_of_format_1_still_open():
    stored = ROOT / "tests" / "fixtures" / "format-1"
    rebuilt = document("report", "--from", stored / "results", "--out", "out")
    assert [row["estimate"] for row in rebuilt["table"]] == pd.read_parquet(
        stored / "results" / "tokyo-first-player.parquet"
    )["estimate"].tolist()
    played = document(
        "run",
        "tokyo",
        "--rules",
        stored / "rules.toml",
        "-s",
        stored / "my_bot.py",
        "-s",
        stored / "weights.toml",
        "-n",
        20,
    )
    assert played["rules"]["hearts"] == 9


@pytest.mark.parametrize(("damage", "complaint"), [({"playtest_format": 2}, "upgrade"), ({"games": 3}, "damaged")])
def test_a_newer_or_damaged_manifest_is_refused(damage, complaint):
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1" / "results", "copy")
    Path("copy/manifest.json").write_text(json.dumps({**manifest("copy"), **damage}))
    with pytest.raises(InputError, match=complaint):
        invoke("report", "--from", "copy")
