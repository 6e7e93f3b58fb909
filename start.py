"""Sets playtest up in .venv if need be, then runs it.

python start.py report        any playtest command
python start.py test          the quick tests; --all adds the slow ones, and further arguments go to pytest
"""

from __future__ import annotations  # an old Python must get as far as being told so

import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ROOM_TO_SPARE = 50_000_000


def missing_build(package: str) -> str:
    machine, version = sysconfig.get_platform(), platform.python_version()
    advice = "Try an older Python, such as 3.13."
    if machine == "win-arm64":
        advice = "Install the x64 Python from python.org, which Windows on ARM can run, and use that."
    elif sys.maxsize < 2**32:
        advice = "Install a 64-bit Python, and use that."
    elif sys.version_info < (3, 14):
        advice = "It may need a newer release of the operating system, or another machine."
    return f"{package} has no ready-made build for Python {version} on this machine ({machine}). {advice}"


def reason(output: str) -> str:
    """Why venv or pip failed. pip also says "no matching distribution" when it is offline, so the order matters."""
    if re.search(r"No space left|not enough space|quota exceeded", output):
        return "The disk is full. Free about 1 GB, then try again."
    if re.search(r"ensurepip is not|No module named '?(venv|ensurepip)", output):
        return "This Python lacks its venv module. On Debian and Ubuntu, install the package python3-venv."
    if "Long Path" in output:
        return "The paths are too long for Windows. Move this folder somewhere with a short name, then try again."
    if re.search(r"Permission denied|Access is denied|Read-only file system|used by another process", output):
        return f"Files in {ENVIRONMENT} cannot be written. End any other playtest, or move to a folder of your own."
    missing = re.search(r"No matching distribution found for ([\w.-]+)", output)
    offline = re.search(r"connection broken|ConnectionError|ProxyError|SSLError|timed out|HTTP error", output)
    if offline or (missing and missing[1] == "hatchling"):  # pip fetches it first, and it suits every machine
        return "pip could not reach its package index. Check the network and any proxy, then try again."
    if missing:
        return missing_build(missing[1])
    if shutil.disk_usage(ROOT).free < ROOM_TO_SPARE:  # venv hides why its own pip failed
        return reason("No space left")
    return "It ended with:\n" + "\n".join(output.strip().splitlines()[-15:])


def attempt(*command: str) -> None:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode:
        raise OSError(done.stdout)


def install(extras: str) -> None:
    """Once for each state of pyproject.toml and each place that the checkout has been moved to."""
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + str(ROOT).encode()).hexdigest()[:12]
    done = ENVIRONMENT / f"installed-{state}{extras}"
    if done.exists() and PYTHON.exists():
        return
    print("Installing playtest and its libraries into .venv. This happens once.", file=sys.stderr)
    is_new = not ENVIRONMENT.exists()
    try:
        if not any(ENVIRONMENT.glob("installed-*")) or not PYTHON.exists():
            attempt(sys.executable, "-m", "venv", str(ENVIRONMENT))
        # Only wheels: the newest release that has one for this machine, and never a build that needs a compiler.
        attempt(str(PYTHON), "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--editable", f".{extras}")
        done.touch()
    except OSError as error:
        sys.exit(f"The install failed. {reason(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        if is_new and not done.exists():  # or the next try, with another Python, would still use this one
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)


def as_typed() -> str:
    """For the commands that playtest prints, since there is no `playtest` to call."""
    python = Path(sys.executable).stem
    words = [python if shutil.which(python) else sys.executable, sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        sys.exit("playtest needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev,cluster]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "--numprocesses", "2", "--dist", "worksteal", *arguments[1:]]
    else:
        install("")
        os.environ["PLAYTEST_PROGRAM"] = as_typed()
        command = [str(PYTHON), "-P", "-m", "playtest", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(sys.argv[1:])
