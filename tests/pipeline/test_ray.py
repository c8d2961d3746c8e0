"""One job on a real local Ray, whose worker is killed half way."""

import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from xlabsa import InputError

pytestmark = pytest.mark.skipif(
    not (find_spec("ray") and Path("/proc/self/task").is_dir()),
    reason="needs xlabsa[ray], and Linux to find the worker",
)

SENTENCES = 1400
ONLY_LOOPBACK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def watcher(log):
    """Runs a command with no network but loopback, and logs its sockets, where Linux lets us."""
    calls = "trace=connect,bind,sendto,sendmmsg"
    command = [*ONLY_LOOPBACK, "strace", "-fqq", "--seccomp-bpf", "-e", calls, "-o", log]
    if all(map(shutil.which, ("unshare", "ip", "strace"))):
        return () if subprocess.run([*command, "true"], capture_output=True).returncode else command
    return ()


def descendants(pid):
    """The command line of each process under `pid`."""
    parents, commands = {}, {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            commands[int(folder.name)] = (folder / "cmdline").read_bytes()
            parents[int(folder.name)] = int(
                (folder / "stat").read_text().split(") ")[-1].split()[1]
            )
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return {member: commands[member] for member in family[1:]}


@pytest.fixture(scope="module")
def on_ray(module_job, tmp_path_factory):
    job = module_job.write_many(SENTENCES)
    job.project(aligner="default")
    local = job.take_results()
    log = tmp_path_factory.mktemp("sockets") / "log"
    wrapper = watcher(log)
    process = job.start(*job.arguments("--ray", "local"), wrapper=wrapper)
    try:
        job.wait_for_a_chunk(process)
        started = descendants(process.pid)
        worker = next(pid for pid, command in started.items() if b"ray::MapWorker" in command)
        os.kill(worker, signal.SIGKILL)
        assert job.journal.read_bytes().count(b'"source"') < SENTENCES, "killed too late"
        _, said = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == 0, said
    return job, local, started, log if wrapper else None


def test_a_killed_worker_changes_no_byte(on_ray):
    job, local, _, _ = on_ray
    assert job.take_results() == local
    assert not job.left_behind()


def test_no_dashboard_is_started(on_ray):
    commands = on_ray[2].values()
    assert any(b"gcs_server" in command for command in commands)
    assert not any(b"dashboard/dashboard.py" in command for command in commands)


def test_every_socket_is_on_loopback(on_ray):
    log = on_ray[3]
    if log is None:
        pytest.skip("needs strace and a network namespace")
    calls = log.read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', calls))
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert "htons(53)" not in calls


def test_a_cluster_that_does_not_answer_is_refused(job):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Cannot join the Ray cluster"):
            job.write_many(2).project(ray=f"127.0.0.1:{ours.getsockname()[1]}")
    assert not job.left_behind()
