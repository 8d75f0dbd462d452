"""kfoldbn init and kfoldbn run, in a folder outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from kfoldbn.cli.parser import parse
from kfoldbn.errors import InputError
from kfoldbn.study.config import load_study

ROOT = Path(__file__).parents[2]
PROFILE = "profiles/slurm/profile.yaml"


def read(path):
    return yaml.safe_load(Path(path).read_text())


def run(*words):
    command = [sys.executable, "-m", "kfoldbn", "run", *words]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def tiny(kfoldbn):
    kfoldbn("init . --preset tiny")
    return Path("config.yaml")


@pytest.mark.parametrize(
    ("preset", "changes"),
    [("paper", "config.yaml"), ("tiny", "tests/tiny.yaml"), ("large", "configs/large.yaml")],
)
def test_init_writes_a_whole_config_with_its_comments(kfoldbn, preset, changes):
    status, said, _ = kfoldbn(f"init --preset {preset}", "new/my study")
    assert status == 0 and "cd 'new/my study'" in said
    expected, written = read(ROOT / "config.yaml"), Path("new/my study/config.yaml")
    update_config(expected, read(ROOT / changes))
    assert load_study(read(written)) == load_study(expected)
    assert written.read_text().count("# Any continuous distribution") == 1
    assert read(written.parent / PROFILE)["executor"] == "slurm"


def test_init_overwrites_nothing(kfoldbn, tiny):
    before = tiny.read_text()
    Path(PROFILE).write_text("jobs: 1")
    status, _, error = kfoldbn("init .")
    assert status == 2 and "config.yaml exists already" in error and tiny.read_text() == before
    tiny.unlink()
    assert kfoldbn("init .")[0] == 0 and read(PROFILE) == {"jobs": 1}
    assert "frogs.csv is a file" in kfoldbn("init frogs.csv")[2]


def test_run_without_a_config_says_how_to_get_one(kfoldbn):
    status, _, error = kfoldbn("run --cores 2")
    assert status == 2 and "kfoldbn init" in error


def test_only_run_takes_unknown_words_and_it_keeps_their_order():
    words = ["paper", "-n", "--config", "seed=2", "--cores", "8", "--", "tables"]
    assert parse(["run", *words]).further == words
    with pytest.raises(SystemExit):
        parse(["init", "here", "--cores", "8"])


def test_run_lays_further_configs_over_the_folders_own(tiny):
    Path("more.yaml").write_text("sample_sizes: [35, 120]")
    status, said = run("tables", "-n", "--configfile", "more.yaml", "--config", "output=elsewhere")
    assert status == 0 and "elsewhere/data/tight/continuous_n35.csv" in said
    assert "dep_low" not in said and "rule figures" not in said


def test_run_exits_with_snakemakes_status(tiny):
    status, said = run("no_such_target", "--dry-run")
    assert status == 1 and "no_such_target" in said


def test_a_deleted_key_does_not_come_back(tiny):
    tiny.write_text(tiny.read_text().replace("target: flood", ""))
    status, said = run("--dry-run")
    assert status == 2 and "target: This key is missing" in said


def test_a_valid_config_leaves_the_default_nothing_to_add():
    """Snakemake merges the two after all in a cluster's jobs, so no default may be optional;
    but for those that only add jobs of their own."""
    config = read(ROOT / "config.yaml")
    for section in [config, *(value for value in config.values() if isinstance(value, dict))]:
        for key in section.keys() - {"networks", "checks"}:
            value = section.pop(key)
            with pytest.raises(InputError, match=f"{key}: This key is missing"):
                load_study(config)
            section[key] = value
