"""Stored playthroughs and checksums: a speed-up must change neither.

After a deliberate change to a rule or a bot, rewrite them with:  UPDATE_SNAPSHOTS=1 python start.py test -k snapshots
"""

import hashlib
import os

import pandas as pd
import pytest
from support import ROOT, invoke, process

SNAPSHOTS = ROOT / "tests" / "fixtures" / "snapshots"
LINE_UPS = {
    "monkey-reference": "monkey -s random -s greedy",
    "monkey-planner": "monkey -p 4",
    "tokyo-no-cards": "tokyo -s brawler -s random --set cards=false",
    "tokyo-balanced": "tokyo -p 5",
}


def assert_stored(name, text):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        (SNAPSHOTS / name).write_text(text, newline="\n")
    assert text == (SNAPSHOTS / name).read_text()


@pytest.mark.parametrize("name", LINE_UPS)
def test_playthrough(name):
    assert_stored(f"{name}.txt", invoke("replay", *LINE_UPS[name].split(), "--seed", 1))


def test_checksums_of_the_code_that_users_run():
    lines = []
    for name, words in LINE_UPS.items():
        process(
            "run", *words.split(), "-n", 20_000, "--seed", 1, "--out", f"{name}.parquet", NUMBA_BOUNDSCHECK="0"
        ).check_returncode()
        text = pd.read_parquet(f"{name}.parquet").to_csv(lineterminator="\n")
        lines.append(f"{name} {hashlib.sha256(text.encode()).hexdigest()[:16]}\n")
    assert_stored("checksums.txt", "".join(lines))
