import importlib.util
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import ROOT

pytestmark = pytest.mark.slow


def test_the_wheel_writes_a_report_from_outside_the_checkout_and_nothing_into_itself():
    pytest.importorskip("hatchling")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()], cwd=ROOT, check=True)
    zipfile.ZipFile(next(Path().glob("*.whl"))).extractall("site")
    installed = set(Path("site").rglob("*"))
    code = (
        "import playtest.cli, sys; assert 'site' in playtest.__file__.split(__import__('os').sep); playtest.cli.main()"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path("site").resolve()), "PYTHONDONTWRITEBYTECODE": "1"}
    for words in (["init", "monkey"], ["report", "monkey", "-p", "2", "-n", "20", "--out", "out"]):
        subprocess.run([sys.executable, "-c", code, *words], env=environment, check=True)
    assert Path("out/report.pdf").read_bytes().startswith(b"%PDF")
    assert set(Path("site").rglob("*")) == installed
    assert len(list(Path("site").rglob("*.toml"))) == len(list((ROOT / "playtest").rglob("*.toml")))


@pytest.fixture
def start():
    """start.py, in a checkout of its own."""
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    spec = importlib.util.spec_from_file_location("start", "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


NO_BUILD = "ERROR: No matching distribution found for pyarrow>=17"
RETRYING = "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError(...)': /simple/pyarrow/"


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (NO_BUILD, "pyarrow has no ready-made build for Python 3"),
        (f"{RETRYING}\n{NO_BUILD}", "Check the network"),
        ("ERROR: No matching distribution found for hatchling>=1.25", "Check the network"),
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "disk is full"),
        ("The virtual environment was not created successfully because ensurepip is not\navailable.", "venv module"),
        ("python3: No module named venv", "venv module"),
        ("ERROR: Something unheard of", "Something unheard of"),
    ],
)
def test_a_failed_install_gives_its_real_reason_and_leaves_nothing(start, monkeypatch, output, reason):
    def fail(command, **settings):
        Path(".venv").mkdir()
        return subprocess.CompletedProcess(command, 1, output)

    monkeypatch.setattr(subprocess, "run", fail)
    with pytest.raises(SystemExit, match=reason):
        start.install("")
    assert not Path(".venv").exists()


def test_windows_on_arm_is_pointed_to_the_x64_python(start, monkeypatch):
    monkeypatch.setattr(start.sysconfig, "get_platform", lambda: "win-arm64")
    assert "x64 Python" in start.reason(NO_BUILD)


def test_the_install_builds_nothing_from_source_and_happens_once(start, monkeypatch):
    commands = []
    monkeypatch.setattr(start, "attempt", lambda *command: commands.append(command))
    start.PYTHON.parent.mkdir(parents=True)
    start.PYTHON.touch()
    start.install("")
    start.install("")
    assert ["--only-binary=:all:" in command for command in commands if "pip" in command] == [True]
