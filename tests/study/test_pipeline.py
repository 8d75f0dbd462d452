"""The whole workflow, run from a folder outside the checkout on a copy of the sources."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import kfoldbn

pytestmark = pytest.mark.slow
SUMMARIES = Counter(["gather", "tables", "figures", "paper_manifest", "paper"])
BEYOND = Counter(["summaries", "replicate_figures", "claims", "manifest", "all"])
ON_NETWORKS = Counter(["network_summaries", "network_figures"])
NO_EXTRAS = {"networks": [], "checks": {"intervals": 0, "prior": 0, "em": 0}}
CELL = ["variant", "n", "k"]


@dataclass
class Folder:
    path: Path
    root: Path

    @property
    def results(self):
        return self.path / "results/tiny"

    @property
    def config(self):
        return yaml.safe_load((self.path / "study.yaml").read_text())

    def change(self, **changes):
        (self.path / "study.yaml").write_text(yaml.safe_dump(self.config | changes))

    def call(self, *arguments, cores=2):
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)]
        command += ["--snakefile", self.root / "Snakefile", "--configfile", "study.yaml"]
        environment = os.environ | {"PYTHONPATH": str(self.path / "src")}
        return subprocess.run(
            command, cwd=self.path, env=environment, capture_output=True, text=True
        )

    def run(self, *arguments, cores=2):
        done = self.call(*arguments, cores=cores)
        logs = [log.read_text() for log in self.path.glob("results/**/*.log")]
        assert done.returncode == 0, "\n".join([done.stdout, done.stderr, *logs])
        return done.stdout + done.stderr

    def jobs(self, *arguments):
        return Counter(re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments), re.MULTILINE))

    def table(self, name):
        return pd.read_csv(self.results / f"tables/{name}.csv")

    def contents(self):
        """All data, scores, tables and figures, but for timings."""
        return {
            path.relative_to(self.results): path.read_bytes()
            for folder in ("data", "scores", "tables", "figures")
            for path in (self.results / folder).rglob("*.*")
            if "cpu_time" not in path.name
        }


def new_folder(path, root):
    shutil.copytree(root / "src", path / "src")
    shutil.copy(root / "tests/tiny.yaml", path / "study.yaml")
    return Folder(path, root)


@pytest.fixture
def fresh(tmp_path, root):
    return new_folder(tmp_path, root)


@pytest.fixture(scope="module")
def finished(tmp_path_factory, root):
    folder = new_folder(tmp_path_factory.mktemp("finished"), root)
    folder.run("all", "paper", cores=8)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return Folder(shutil.copytree(finished.path, tmp_path / "copy"), finished.root)


def test_every_cell_is_run_and_a_skipped_k_is_announced(finished):
    errors = finished.table("classification_error")
    ks = {30: [2, 5, 29, 30], 120: [2, 5, 40, 119, 120]}
    cells = [[name, n, k] for name in ("tight", "loose") for n in ks for k in ks[n]]
    assert errors[CELL].to_numpy().tolist() == cells
    said = finished.run("--dry-run")
    assert said.count("k = 40 is skipped for n = 30") == 1 and "Nothing to be done" in said


def test_tables_follow_from_the_kept_data(finished):
    data = pd.read_csv(finished.results / "data/tight/discrete_n120.csv").astype("category")
    network = finished.config["network"]
    result = kfoldbn.cross_validate(
        data, network, "flood", 5, repeats=10, iss=1, evidence="parents"
    )
    errors = finished.table("classification_error").set_index(CELL)
    losses = finished.table("log_loss").set_index(CELL)
    cell = ("tight", 120, 5)
    assert errors.loc[cell, "mean"] == pytest.approx(result.scores["error"].mean(), abs=1e-6)
    assert errors.loc[cell, "sd"] == pytest.approx(result.scores["error"].std(), abs=1e-6)
    assert losses.loc[cell, "bdeu_mean"] == pytest.approx(
        result.scores["log_loss"].mean(), abs=1e-6
    )
    confusion = finished.table("confusion_matrices").groupby(CELL).get_group(cell)
    np.testing.assert_allclose(
        confusion.filter(like="predicted"), result.confusion_matrix, atol=1e-6
    )
    states = finished.table("state_errors").groupby(CELL).get_group(cell)
    for kind in ("type_i_error", "type_ii_error"):
        np.testing.assert_allclose(states[kind], result.measured.by_state[kind].mean(0), atol=1e-4)
    exact = finished.table("expected_error").set_index(CELL).loc[cell, "exact_error"]
    assert exact == pytest.approx(kfoldbn.expected_error(data, network, "flood", 5), abs=1e-6)


def test_the_manifest_lists_every_table_and_figure_and_no_job_warned(finished):
    manifest = json.loads((finished.results / "manifest.json").read_text())
    assert manifest["config"]["sample_sizes"] == [30, 120]
    assert manifest["versions"]["numpy"] == np.__version__
    made = [*finished.results.glob("tables/*"), *finished.results.glob("figures/*")]
    assert {finished.results / name for name in manifest["files"]} == set(made)
    assert all(path.stat().st_size for path in made)
    assert not [log for log in finished.results.rglob("*.log") if "Warning" in log.read_text()]


def test_neither_the_cores_nor_the_batch_size_change_a_byte(finished, fresh):
    fresh.change(batch_size=100)
    fresh.run(cores=1)
    assert fresh.contents() == finished.contents()


def test_adding_a_k_reruns_no_simulation_and_changes_no_number(finished, copy):
    copy.change(k_values=[3, *copy.config["k_values"]])
    assert copy.jobs("paper") == SUMMARIES + Counter(cross_validate=4, refit=1)
    copy.run()
    papers = ["classification_error", "log_loss", "confusion_matrices", "pgmpy_check"]
    for name in [*papers, "expected_error", "variance_split", "leak", "unseen", "ensembles"]:
        table = copy.table(name)
        assert (table["k"] == 3).any()
        assert table[table["k"] != 3].reset_index(drop=True).equals(finished.table(name))


def test_adding_a_variant_runs_only_its_jobs_and_the_summaries(copy):
    copy.change(variants=[*copy.config["variants"], {"name": "new", "D": 0.3, "margins": "plain"}])
    own = Counter(simulate=2, cross_validate=2)
    assert copy.jobs("paper", "--dry-run") == SUMMARIES + own
    jobs = copy.jobs("--dry-run")
    assert jobs["replicates"] == 4 and jobs["simulate"] == 2 and not jobs["network_batch"]


def test_adding_a_sample_size_runs_only_its_jobs_and_changes_no_number(finished, copy):
    copy.change(sample_sizes=[30, 50, 120])
    said = copy.run()
    sizes = re.findall(r"wildcards:.* n=(\d+)", said)
    assert sizes == ["50"] * (2 + 2 + 4 + 1)  # simulate, cross_validate, replicates, networks
    for name in ("classification_error", "discretizers", "variant_k", "network_accuracy"):
        table = copy.table(name)
        assert (table["n"] == 50).any()
        assert table[table["n"] != 50].reset_index(drop=True).equals(finished.table(name))


def test_a_file_of_ones_own_is_run_alone_and_again_when_it_changes(fresh):
    network = Path(shutil.copy(Path(__file__).with_name("marsh.bif"), fresh.path))
    fresh.change(networks=[{"name": "1.0", "file": "marsh.bif", "target": "bloom"}])
    assert not {"simulate", "replicates", "intervals"} & fresh.jobs("networks").keys()
    table = fresh.table("network_accuracy")
    assert set(table["structure"]) == {"fixed", "hc", "tan"} and set(table["repeats"]) == {1, 10}
    assert set(table["k"]) == {"2", "5", "10", "40", "n"} and table["rmse"].notna().all()
    assert len(list(fresh.results.glob("figures/networks_*_1.0.png"))) == 5
    manifest = json.loads((fresh.results / "networks_manifest.json").read_text())
    assert manifest["config"]["networks"][0]["file"] == "marsh.bif"
    assert "tables/network_accuracy.csv" in manifest["files"]
    assert not fresh.jobs("networks", "--dry-run")
    network.write_text(network.read_text().replace("0.6, 0.4", "0.5, 0.5"))
    os.utime(network, (1e9, 1e9))  # as an older version that is moved into place would be
    assert fresh.jobs("networks", "--dry-run")["network_batch"] == 2


def test_the_large_study_asks_for_what_the_docs_say(fresh):
    shutil.copy(fresh.root / "configs/large.yaml", fresh.path / "study.yaml")
    said = fresh.run("--dry-run")
    minutes, megabytes = (
        list(map(int, re.findall(rf"{name}=(\d+)", said))) for name in ("runtime", "mem_mb")
    )
    assert 450 < len(minutes) < 550 and max(minutes) <= 600 and max(megabytes) <= 2000


def test_another_network_gets_no_verdict_on_the_paper(finished):
    for name in ("paper_claims", "cpu_time_claim", "paper_bands", "paper_error"):
        assert finished.table(name).empty
    assert not list(finished.results.glob("figures/table4*"))


def test_a_root_target_and_cut_points_of_equal_width_run_through(fresh):
    variants = [{"name": name, "D": 0.5, "margins": "plain"} for name in ("a_1", "a_2")]
    fresh.change(target="rain", variants=variants, sample_sizes=[60], replicates=2, **NO_EXTRAS)
    fresh.change(discretize={"method": "interval", "states": 3, "initial_states": 6})
    fresh.run()
    assert set(fresh.table("cv_accuracy")["variant"]) == {"a_1", "a_2"}
    assert not [log for log in fresh.results.rglob("*.log") if "Warning" in log.read_text()]
    done = fresh.call("networks")
    assert done.returncode and "lists no networks" in done.stderr and "Traceback" not in done.stderr


def test_more_replicates_run_only_the_new_batches(copy):
    copy.change(replicates=8)  # the batch 0-3 stays, and 4-7 takes the place of 4-5
    assert copy.jobs("--dry-run") == BEYOND + ON_NETWORKS + Counter(replicates=4, network_batch=2)


def test_the_papers_data_set_is_the_first_replicate(finished):
    first = pd.read_parquet(finished.results / "replicates/tight/n120_0-3.parquet").iloc[0]
    cell = ("tight", 120, 120)
    exact = finished.table("expected_error").set_index(CELL).loc[cell]
    assert first["cut_first/error/n/1"] == pytest.approx(exact["repeated_error"], abs=1e-6)
    assert first["cut_first/log_loss/n/1"] == pytest.approx(exact["exact_log_loss_bdeu"], abs=1e-6)


def test_figures_of_dropped_k_values_go_and_large_k_alone_will_do(copy):
    copy.change(k_values=["n-1"], repeats=1, replicates=2)
    copy.run()
    boxed = {path.stem for path in copy.results.glob("figures/*_error_by_n.*")}
    assert boxed == {"fig3_error_by_n"}
    assert not [log for log in copy.results.rglob("*.log") if "Warning" in log.read_text()]


def test_only_the_boosted_trees_need_lightgbm(fresh):
    (fresh.path / "src/sitecustomize.py").write_text("import sys; sys.modules['lightgbm'] = None")
    assert fresh.jobs("--dry-run")["summaries"] == 1
    done = fresh.call("boosted_trees")
    said = done.stdout + done.stderr
    assert done.returncode and "pip install 'kfoldbn[lightgbm]'" in said and "Traceback" not in said


EVERYTHING = SUMMARIES + Counter(compile_kernels=1, simulate=4, cross_validate=4, refit=1)


@pytest.mark.parametrize(
    ("source", "jobs"),
    [
        ("validate/scoring/kernel.py", EVERYTHING),
        ("learn/discretize/hartemink.py", EVERYTHING),
        ("study/tables/published_error.csv", SUMMARIES - Counter(gather=1)),
        ("report/dag.py", SUMMARIES - Counter(gather=1, tables=1)),
        ("cli/__init__.py", Counter()),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(copy, source, jobs):
    with (copy.path / "src/kfoldbn" / source).open("a") as file:
        file.write("# edited\n")
    assert copy.jobs("paper", "--dry-run") == jobs


@pytest.mark.parametrize(
    ("source", "batches"), [("validate/scoring/kernel.py", 8), ("study/summaries/accuracy.py", 0)]
)
def test_an_edit_reruns_the_replicates_only_if_they_depend_on_it(copy, source, batches):
    with (copy.path / "src/kfoldbn" / source).open("a") as file:
        file.write("# edited\n")
    jobs = copy.jobs("--dry-run")
    assert jobs["replicates"] == batches and jobs["summaries"] == 1


def test_a_bad_config_gets_one_message_before_any_job(fresh):
    fresh.change(network="[rain|flood][flood|rain]")
    done = fresh.call()
    lines = (done.stdout + done.stderr).splitlines()
    (message,) = [line for line in lines if not line.startswith(("Using workflow", "Config file"))]
    assert message.startswith("Error in the config. network: The network has a cycle")
    assert done.returncode == 2 and not (fresh.path / "results").exists()


def test_the_reference_mirrors_the_tables_and_png_figures(copy):
    stale = copy.results / "reference/tables/gone.csv"
    stale.parent.mkdir(parents=True)
    stale.touch()
    copy.run("reference")
    assert (copy.results / "reference/tables/boosted_trees.csv").exists()
    for pattern in ("tables/*.csv", "figures/*.png"):
        made, kept = (
            {path.name: path.read_bytes() for path in folder.glob(pattern)}
            for folder in (copy.results, copy.results / "reference")
        )
        assert made and kept == made


def test_the_report_has_the_figures_with_their_captions(copy):
    copy.run("--report", "report.html")
    page = (copy.path / "report.html").read_text()
    assert "fig9_running_se.png" in page and "as repeats accumulate" in page


def test_the_papers_study_has_126_cells_near_its_table_4(fresh):
    (fresh.path / "study.yaml").write_text("output: results/tiny")
    fresh.run("tables")
    errors, beside = fresh.table("classification_error"), fresh.table("paper_error")
    assert len(errors) == 126 and (errors["repeats"] == 100).all()
    assert np.isfinite(fresh.table("log_loss")["bdeu_mean"]).all()
    assert len(beside) == 48 and beside["difference"].abs().mean() <= 0.07
