"""Clusters on this machine's loopback: the same results as threads, and every way that one can fail."""

import contextlib
import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from every_game import TABLETOP
from support import COMMAND, PIG, assert_same_rows, document, invoke, job_for, process

from playtest import reports
from playtest.simulator.batch import cluster, cluster_worker, runner
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.local_cluster import LocalCluster
from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.jit.interrupts import POLL_SECONDS

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")

LONG_RUN = ["run", PIG, "-n", 1_000_000, "--seed", 1, "--out", "out"]
LOOPING_BOT = """
def play(view, choices, bot):
    stake = view.stake
    while stake >= 0:
        stake = (stake + 1) % 7
        if stake == view.stake + 100:
            break
    return stake
"""


def start(*words, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *map(str, words)], **pipes, **settings)


def wait_for(condition, running=None):
    deadline = time.monotonic() + 300
    while not condition():
        assert running is None or running.poll() is None, running.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_rows(folder="out"):
    return any(Path(folder).glob(".playtest-rows-*"))


def kill(service):
    with contextlib.suppress(psutil.NoSuchProcess):
        for member in [*psutil.Process(service.pid).children(recursive=True), service]:
            member.kill()
    service.wait()


class Services:
    """A scheduler and its workers, in a folder from which they cannot see the user's files."""

    def __init__(self):
        self.started = []
        Path("elsewhere").mkdir()
        self.scheduler = self._start(["scheduler", "--port", "0"])
        file = Path("elsewhere/scheduler.json")
        wait_for(lambda: file.exists() and file.read_text("utf-8").endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text("utf-8"))["address"]

    def _start(self, words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *local, "--scheduler-file", "scheduler.json"]
        self.started.append(subprocess.Popen(command, cwd="elsewhere", stderr=subprocess.DEVNULL))
        return self.started[-1]

    def worker(self, *words):
        return self._start(["worker", "--nthreads", "1", *words])

    def client(self):
        return distributed.Client(self.address, set_as_default=False)


@pytest.fixture
def services():
    services = Services()
    yield services
    for service in services.started:
        kill(service)


def assert_goes_on():
    """Games were kept, and with the rest they are those of an unbroken run."""
    assert has_rows()
    assert document(*LONG_RUN)["seats"] == document(*LONG_RUN[:-2])["seats"]


@pytest.mark.parametrize(
    ("name", "edit", "bots", "games"),
    [
        pytest.param("tokyo", "jets.cost=1", ["my_bot.py", "balanced"], 900_000, id="tokyo"),
        pytest.param("tabletop-harbour", "chapel.cost=1", ["search:budget=4", "random"], 20_000, id="tabletop-harbour"),
    ],
)
def test_a_local_cluster_gives_the_same_rows_even_when_a_worker_is_killed(name, edit, bots, games):
    game = TABLETOP.get(name, name)
    invoke("init", game, "--set", edit)
    words = ["run", game, "--rules", "rules.toml", "-s", bots[0], "-s", bots[1], "-n", games, "--seed", 1]
    invoke(*words, "--out", "threads.parquet")
    running = start(*words, "--cluster", "local", "--threads", 2, "--out", "cluster.parquet")
    wait_for(lambda: has_rows("cluster.parquet.partial"), running)
    family = [psutil.Process(running.pid), *psutil.Process(running.pid).children(recursive=True)]
    listening = {each.laddr.ip for member in family for each in member.net_connections() if each.status == "LISTEN"}
    max(family[1:], key=lambda child: child.cpu_times().user).kill()
    errors = running.communicate()[1]
    assert (running.returncode, listening) == (0, {"127.0.0.1"}), errors
    assert_same_rows(pd.read_parquet("cluster.parquet"), pd.read_parquet("threads.parquet"))


def test_a_users_files_reach_a_worker_that_cannot_see_them(services):
    services.worker("--no-nanny")
    shutil.copy(PIG, "pig.py")
    Path("helper.py").write_bytes(b"def limit():\n    return 17\n")
    Path("bot.py").write_bytes(
        b"import helper\ndef play(view, choices, bot):\n    return view.stake >= helper.limit()\n"
    )
    asked = {"strategies": ["bot.py:play", "cautious"], "games": 4000, "seed": 1}
    remote = reports.tournament("pig.py", cluster=services.address, **asked)
    pd.testing.assert_frame_equal(remote, reports.tournament("pig.py", **asked))


def test_a_slow_result_is_asked_for_once_and_without_a_time_limit(services, monkeypatch):
    """Inside Dask, a time limit that expires as the result arrives cancels the fetch that the next call joins."""
    services.worker("--no-nanny")
    fetch, asked = distributed.Future.result, []

    def slowly(ticket, timeout=None):
        asked.append((ticket.key, timeout))
        time.sleep(3 * POLL_SECONDS)
        return fetch(ticket, timeout)

    monkeypatch.setattr(distributed.Future, "result", slowly)
    assert len(reports.play(PIG, games=10, cluster=services.address)) == 10
    assert (len(set(asked)), {timeout for _, timeout in asked}) == (len(asked), {None})


def test_losing_the_last_worker_ends_the_run_and_keeps_its_games(services, monkeypatch):
    worker, fetch = services.worker("--no-nanny"), cluster.Cluster.result
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 1)
    monkeypatch.setattr(cluster.Cluster, "result", lambda *each: (has_rows() and kill(worker)) or fetch(*each))
    with pytest.raises(PlaytestError, match="lost all its workers"):
        invoke(*LONG_RUN, "--cluster", services.address)
    assert_goes_on()


def test_losing_the_scheduler_gets_one_sentence_and_keeps_the_games(services):
    services.worker("--no-nanny")
    running = start(*LONG_RUN, "--cluster", services.address)
    wait_for(has_rows, running)
    kill(services.scheduler)
    errors = running.communicate()[1]
    assert (running.returncode, len(errors.splitlines()), "has gone" in errors) == (1, 1, True), errors
    assert_goes_on()


def test_a_scheduler_that_falls_silent_is_given_up_on(services, monkeypatch):
    services.worker("--no-nanny")
    with runner.Runner(cluster=services.address) as playing:
        monkeypatch.setattr(cluster, "SILENCE_SECONDS", 1)
        psutil.Process(services.scheduler.pid).suspend()
        with pytest.raises(PlaytestError, match="stopped answering"):
            play_rows(job_for(PIG), 10, playing)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_on_a_local_cluster_gets_one_sentence_and_leaves_no_process():
    running = start(*LONG_RUN, "--cluster", "local", "--threads", 1, start_new_session=True)
    wait_for(has_rows, running)
    family = psutil.Process(running.pid).children(recursive=True)
    os.killpg(running.pid, signal.SIGINT)  # as a terminal sends it
    errors = running.communicate()[1].strip()
    assert (running.returncode, len(errors.splitlines()), errors[:11]) == (130, 1, "Interrupted"), errors
    wait_for(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in family))
    assert_goes_on()


def test_a_looping_bot_is_reported_and_its_worker_is_replaced(services, monkeypatch):
    services.worker()
    Path("loop.py").write_text(LOOPING_BOT, "utf-8")
    with services.client() as client:
        client.wait_for_workers(1)
        stuck = set(client.nthreads())
        monkeypatch.setattr(cluster, "CHUNK_LIMIT_SECONDS", 1)
        with pytest.raises(PlaytestError, match=r"endless loop in loop\.py"):
            reports.play(PIG, strategies="loop.py:play", games=1, cluster=services.address)
        wait_for(lambda: set(client.nthreads()) - stuck)


def test_a_killed_run_of_a_looping_bot_does_not_hold_up_the_next(services):
    services.worker("--no-nanny")
    Path("loop.py").write_text(LOOPING_BOT, "utf-8")
    running = start("run", PIG, "-s", "loop.py:play", "-n", 1, "--cluster", services.address)
    with services.client() as client:
        wait_for(lambda: any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()), running)
    kill(running)
    assert process("run", PIG, "-n", 10, "--cluster", services.address).returncode == 0


@pytest.mark.parametrize(
    ("preload", "complaint"),
    [
        (
            "import distributed.versions as v; real = v.get_system_info\n"
            "v.get_system_info = lambda real=real: {**real(), 'python': '3.99.0.final.0'}",
            "worker .* runs Python 3.99",
        ),
        ("import sys; sys.modules['playtest'] = None", "worker .* lacks this playtest"),
        (
            "from playtest.simulator.model import provenance; provenance.code_version = lambda: 'x'",
            "worker .* another version",
        ),
    ],
)
def test_a_worker_that_differs_is_refused_before_any_work_is_sent(services, monkeypatch, preload, complaint):
    Path("elsewhere/differ.py").write_text(preload, "utf-8")
    services.worker("--no-nanny", "--preload", "differ.py")
    monkeypatch.setattr(distributed.Client, "submit", lambda *_, **__: pytest.fail("work was sent"))
    with pytest.raises(InputError, match=complaint):
        invoke("run", PIG, "--cluster", services.address, "--out", "out")
    assert not Path("out").exists()


def test_a_worker_that_joins_late_unpacks_nothing_from_another_version():
    assert "another version" in str(cluster_worker.play(b"not a pickle", "Python 3.0", 0, 1, 1))


@pytest.mark.oldest
def test_a_bot_from_the_users_own_module_travels_as_it_now_is(monkeypatch):
    Path("my_bots.py").write_text("LIMIT = 20\ndef play(view, choices, bot): return int(view.stake >= LIMIT)\n")
    monkeypatch.syspath_prepend(Path.cwd())
    bots = importlib.import_module("my_bots")
    monkeypatch.setattr(bots, "LIMIT", 4)
    asked = {"strategies": [bots.play, "cautious"], "games": 300, "seed": 1, "threads": 1}
    assert_same_rows(reports.play(PIG, **asked, cluster="local"), reports.play(PIG, **asked))


def test_a_local_cluster_that_refuses_its_first_connection_is_started_again(monkeypatch):
    real, refusals = cluster._client_at, [None]
    monkeypatch.setattr(cluster, "_client_at", lambda *arguments: refusals.pop() if refusals else real(*arguments))
    asked = {"games": 100, "seed": 1, "threads": 1}
    assert_same_rows(reports.play(PIG, **asked, cluster="local"), reports.play(PIG, **asked))
    assert not refusals


@pytest.mark.oldest
def test_a_local_cluster_listens_only_to_its_owner():
    with contextlib.closing(LocalCluster(1)) as local:
        address = local.address()
        for security, stranger in ((distributed.Security.temporary(), address), (None, address.replace("tls", "tcp"))):
            with pytest.raises((OSError, distributed.comm.core.FatalCommClosedError)):
                distributed.Client(stranger, security=security, timeout=1, set_as_default=False)
        with distributed.Client(address, security=local.security, set_as_default=False) as owner:
            assert owner.submit(abs, -3).result() == 3


def test_workers_that_are_paused_for_memory_end_the_run_with_a_sentence(services, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 1)
    services.worker("--no-nanny", "--memory-limit", "10MB")
    with pytest.raises(PlaytestError, match="paused every worker for want of memory"):
        invoke("run", PIG, "-n", "1e9", "--cluster", services.address)
