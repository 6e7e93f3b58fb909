"""Calling playtest as a user would, with a cache of its own."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator


def run_summary(flags: str, verb: str = "run", **environment: str) -> dict:
    command = [sys.executable, "-m", "playtest", verb, *shlex.split(flags), "--json"]
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output(command, cwd=folder, env={**os.environ, **environment}))


@contextlib.contextmanager
def own_cache() -> Iterator[None]:
    """Use an empty cache for the block, or the one that BENCHMARK_CACHE names."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PLAYTEST_CACHE"] = os.environ.get("BENCHMARK_CACHE", cache)
        yield
