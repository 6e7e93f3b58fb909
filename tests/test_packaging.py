import os
import subprocess
import sys
import zipfile
from pathlib import Path

from support import ROOT


def test_the_wheel_writes_a_report_from_outside_the_checkout_and_nothing_into_itself():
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
