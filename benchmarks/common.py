"""Calling `playtest run` as a user would."""

import json
import os
import shlex
import subprocess
import sys
import tempfile


def run_summary(flags: str, verb: str = "run", **environment: str) -> dict:
    command = [sys.executable, "-m", "playtest", verb, *shlex.split(flags), "--json"]
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output(command, cwd=folder, env={**os.environ, **environment}))
