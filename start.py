"""Sets playtest up in .venv if need be, then runs it.

python start.py report        any playtest command
python start.py test          the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Once for each state of pyproject.toml and each place that the checkout has been moved to."""
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + str(ROOT).encode()).hexdigest()[:12]
    done = ENVIRONMENT / f"installed-{state}{extras}"
    if done.exists() and PYTHON.exists():
        return
    print("Installing playtest and its libraries into .venv. This happens once.", file=sys.stderr)
    try:
        if not any(ENVIRONMENT.glob("installed-*")) or not PYTHON.exists():
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
        subprocess.run(command, cwd=ROOT, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("The install failed. Check the network, and that Python has its venv module, then try again.")
    done.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        sys.exit("playtest needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev,cluster]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "--numprocesses", "2", *arguments[1:]]
    else:
        install("")
        command = [str(PYTHON), "-P", "-m", "playtest", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(sys.argv[1:])
