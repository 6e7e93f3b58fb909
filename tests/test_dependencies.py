"""What playtest needs of its libraries, beyond what the other tests ask. Each is why a lower bound is where it is."""

import errno
import io
import os
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from packaging.requirements import Requirement
from support import PIG, ROOT, invoke

from playtest.simulator.errors import InputError
from playtest.simulator.jit.back_ends import TRIED_RELEASES
from playtest.simulator.model.rule_files import load_rules

pytestmark = pytest.mark.oldest


@pytest.mark.parametrize(("python", "are_only_tried"), [("3.11", True), ("3.15", True), ("3.16", False)])
def test_a_tried_release_of_numba_is_installed_wherever_one_has_a_wheel(python, are_only_tried):
    declared = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    machine = {"python_version": python, "sys_platform": "linux"}
    limits = [each for each in declared if each.name == "numba" and (not each.marker or each.marker.evaluate(machine))]
    releases = [f"0.{minor}" for minor in range(55, 80)]
    allowed = [release for release in releases if all(f"{release}.1" in each.specifier for each in limits)]
    assert allowed == (list(TRIED_RELEASES) if are_only_tried else releases[releases.index(TRIED_RELEASES[0]) :])


@pytest.mark.skipif(os.name == "nt", reason="needs flock")
def test_a_disk_that_cannot_lock_files_gets_one_sentence(monkeypatch):
    def fail(*arguments):
        assert len(list(Path("playtest-out").glob("*"))) < 5, "it is making folders for ever"
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", fail)
    with pytest.raises(InputError, match="No locks available"):
        invoke("run", PIG, "-n", 10)


def test_a_workbook_that_is_filtered_to_the_rows_that_are_not_blank():
    book = openpyxl.Workbook()
    for row in (["name", "cost", "type", "points"], ["Kiosk", 3, "discard", 1]):
        book.active.append(row)
    book.save(plain := io.BytesIO())
    not_blank = (
        b'</sheetData><autoFilter ref="A1:D2"><filterColumn colId="0"><customFilters>'
        b'<customFilter operator="notEqual" val=" "/></customFilters></filterColumn></autoFilter>'
    )
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile("deck.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", not_blank))
    assert [card.name for card in load_rules("tokyo", deck="deck.xlsx").deck] == ["Kiosk"]


def test_hebrew_is_drawn_from_right_to_left():
    """Its first letter here is the wide shin, and its second the small yod."""
    canvas = FigureCanvasAgg(figure := Figure((2, 1)))
    figure.text(0.2, 0.3, "\u05e9\u05d9", size=40)
    canvas.draw()
    ink = (255 - np.asarray(canvas.buffer_rgba())[:, :, 0].astype(int)).sum(axis=0)
    letters = [part for part in np.split(ink, np.flatnonzero(ink == 0)) if part.any()]
    assert len(letters) == 2 and letters[0].sum() < letters[1].sum()
