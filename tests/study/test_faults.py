"""Runs that are killed, interrupted or short of disk, and the plain rerun that follows."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import pytest

from kfoldbn.cli.bundle import ROOT, config_text
from kfoldbn.io.output import replacing
from kfoldbn.study.recovery import remove_scratch

pytestmark = pytest.mark.slow
KFOLDBN = ["kfoldbn", "run"]
SNAKEMAKE = ["snakemake", "--snakefile", ROOT / "Snakefile", "--configfile", "config.yaml"]


class Study:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        (folder / "config.yaml").write_text(config_text("tiny"))

    def start(self, *words, command=KFOLDBN, **options):
        run = subprocess.Popen(
            [sys.executable, "-m", *command, "--cores", "2", "tables", *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **options,
        )
        self.started.append(run)
        return run

    def finish(self, **options):
        run = self.start(**options)
        said = run.communicate()[0]
        assert run.returncode == 0, said

    def results(self):
        """Every file, hidden ones too, but for logs and timings."""
        return {
            path.relative_to(self.folder): path.read_bytes()
            for path in self.folder.glob("results/**/*")
            if path.is_file() and path.suffix != ".log" and "cpu_time" not in path.stem
        }

    def whole_results(self):
        return {path: text for path, text in self.results().items() if ".partial" not in path.name}


def wait_for(run, words):
    assert any(words in line for line in run.stdout), f"The run ended before saying {words!r}."


def stop(run, how):
    os.killpg(run.pid, how)
    run.communicate()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("undisturbed"))
    study.finish()
    return study.results()


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    yield study
    for run in study.started:
        if run.poll() is None:
            stop(run, signal.SIGKILL)


def test_runs_killed_at_random_end_in_the_same_results(study, undisturbed):
    draw = random.Random(1)
    for command in (KFOLDBN, SNAKEMAKE, KFOLDBN):
        run = study.start(command=command)
        wait_for(run, "Finished jobid")
        time.sleep(draw.uniform(0, 0.3))
        stop(run, signal.SIGKILL)
        assert study.whole_results().items() < undisturbed.items()
    study.finish(command=SNAKEMAKE)
    assert study.results() == undisturbed
    assert not list(study.folder.glob(".snakemake/scripts/*"))


def test_a_live_run_keeps_its_lock(study):
    first = study.start()
    wait_for(first, "Execute")
    os.killpg(first.pid, signal.SIGSTOP)
    second = study.start()
    assert "Directory cannot be locked" in second.communicate()[0] and second.returncode == 1


def test_another_machines_lock_is_kept(study):
    first = study.start()
    wait_for(first, "Execute")
    stop(first, signal.SIGKILL)
    (study.folder / ".snakemake/host").write_text("another machine")
    assert "Directory cannot be locked" in study.start().communicate()[0]


def test_ctrl_c_ends_a_job_of_hours(study):
    long = ["--config", "repeats=100000", "sample_sizes=[100000]", "k_values=[2]"]
    run = study.start(*long, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for(run, "rule cross_validate")
    time.sleep(3)  # long enough to reach the kernel
    stop(run, signal.SIGINT)
    assert run.returncode == 1
    assert not [path for path in study.results() if {"scores", "tables"} & set(path.parts)]


def test_a_run_short_of_disk_fails_and_a_rerun_mends_it(study, undisturbed):
    room = max(map(len, undisturbed.values())) - 1
    run = study.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    run.communicate()
    assert run.returncode != 0 and study.results().items() < undisturbed.items()
    study.finish()
    assert study.results() == undisturbed


def test_a_job_removes_only_its_own_scratch_files(tmp_path):
    with replacing(tmp_path / "a.csv") as own, replacing(tmp_path / "a.1.csv") as other:
        own.touch()
        other.touch()
        remove_scratch([[str(tmp_path / "a.csv")], "no/such/folder.csv"])
        assert list(tmp_path.iterdir()) == [other]
        own.touch()
