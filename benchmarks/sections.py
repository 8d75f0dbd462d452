"""What is measured. Each section yields rows under the `HEADER`."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

import kfoldbn
from benchmarks.inputs import Job, write_inputs
from benchmarks.measure import Bench, Timing, run

Rows = Iterator[list[str]]
STUDY = Job(
    "cv", 5000, 10, "study", evidence="parents", estimator="mle", metrics=("error", "log_loss")
)
HEADER = ["Job", "Cases x nodes", "First", "Warm", "MB", "Peer", "Its time", "Ratio", "Its MB"]
MILLION = 1_000_000
R, EXACT = ("bnlearn",), ("bnlearn", "pyAgrum")


def _time(seconds: float, extrapolated: bool = False) -> str:
    unit, size = next(
        pair for pair in (("h", 3600), ("min", 60), ("s", 1), ("ms", 0)) if seconds >= pair[1]
    )
    return f"{'~' * extrapolated}{seconds / (size or 1e-3):.3g} {unit}"


def _ratio(ratio: float) -> str:
    return f"{ratio:.1f}x" if ratio < 10 else f"{float(f'{ratio:.3g}'):,.0f}x"


def _beside(ours: Timing, theirs: Timing) -> list[str]:
    return [_time(theirs.warm, theirs.extrapolated), _ratio(theirs.warm / ours.warm)]


def _row(
    label: str, job: Job, ours: Timing, peer: str = "none", theirs: Timing | None = None
) -> list[str]:
    size = f"{job.drawn or job.cases:,} x {2 if job.feature == 'counted' else job.nodes}"
    row = [label, f"{job.nodes}" if job.feature == "read_network" else size]
    row += [_time(ours.first), _time(ours.warm), f"{ours.megabytes:.0f}", peer]
    return (
        [*row, *_beside(ours, theirs), f"{theirs.megabytes:.0f}"] if theirs else [*row, "", "", ""]
    )


def study(bench: Bench) -> Rows:
    cells = 0.0
    for n in (50, 500, 5000):
        for k in (2, 5, 10, 20, n - 5, n - 2, n - 1):
            job = replace(STUDY, cases=n, k=k)
            ours, theirs = (bench.time(tool, job) for tool in ("kfoldbn", *R))
            cells += 6 * theirs.warm  # for the six variants
            yield _row(f"the paper's cell, k = {k}", job, ours, *R, theirs)
    for target in ("paper", "all"):
        folder = bench.folder / target
        folder.mkdir()
        command = [
            sys.executable,
            "-m",
            "snakemake",
            target,
            "--cores",
            "8",
            "--directory",
            str(folder),
        ]
        done = run(command, NUMBA_CACHE_DIR=str(folder / "cache"))
        ours = [_time(done.cpu_seconds), f"{done.megabytes:.0f}"]
        theirs = [*R, _time(cells, True), _ratio(cells / done.cpu_seconds), ""]
        yield [f"snakemake {target}, CPU time", "", "", *ours, *theirs]


def _compared(
    bench: Bench, rows: list[tuple[str, Job, tuple[str, ...]]], *, whole: bool = False
) -> Rows:
    for label, job, peers in rows:
        if not re.search(bench.only, label):
            continue
        ours = bench.time("kfoldbn", job, whole_process=whole)
        timings = {peer: bench.time(peer, job, whole_process=whole) for peer in peers}
        peer = min(timings, key=lambda name: timings[name].warm, default="none")
        name = "pandas" if peer == "pgmpy" and job.feature == "read_table" else peer
        if job.feature == "em":
            label = f"{label}; {_likelihoods(write_inputs(job, bench.folder))}"
        yield _row(label, job, ours, name, timings.get(peer))


def _likelihoods(spec: dict) -> str:
    """Of the first fold's training cases, under our fit and under the one that pyAgrum saved."""
    data = pd.read_parquet(spec["parquet"]).iloc[spec["cases"] // spec["k"] :]
    ours = kfoldbn.cross_validate(data, spec["model"], test=data, em=True, iss=1)
    theirs = kfoldbn.cross_validate(
        data, f"{spec['csv']}.bifxml", estimator="given", metrics=["log_loss"]
    )
    return "log-likelihood a case {:.4f}, the peer's {:.4f}".format(
        *(-each.scores["log_loss"].item() for each in (ours, theirs))
    )


def learning(bench: Bench) -> Rows:
    sizes = [
        Job("search", n, nodes, repeats=1) for n, nodes in ((500, 37), (5000, 37), (20_000, 56))
    ]
    usual = sizes[1]
    rows = [
        *((f"hc, beside {peer}", job, (peer,)) for peer in EXACT for job in sizes),
        *(("hc, leave-one-out", replace(job, k=job.cases), R) for job in sizes[1:]),
        *(("tabu", replace(job, search="tabu"), R) for job in sizes),
        *(("TAN", replace(job, search="tan"), R) for job in sizes),
        ("hc, cut in folds", replace(usual, continuous=True), R),
        ("hc, 5% missing", replace(usual, missing=0.05), R),
        ("hc", replace(usual, cases=100_000, nodes=200), ()),
        ("EM, 20% missing", Job("em", 2000, missing=0.2), ("pyAgrum",)),
        *(
            ("sample", Job("sample", 5000, drawn=n, suffix="bif"), EXACT)
            for n in (100, 10_000, MILLION)
        ),
        ("four counted rows", Job("counted", 50, 10, drawn=30 * MILLION), ()),
    ]
    return _compared(bench, rows)


def library(bench: Bench) -> Rows:
    small, usual, wide = Job("cv", 50, 10), Job("cv", 5000, 10), Job("cv", 5000, 200)
    middle, large = Job("cv", 20_000, repeats=1), Job("cv", MILLION, repeats=1)
    half, parents = {"evidence": "half"}, {"evidence": "parents"}
    cut = {"feature": "discretize", "continuous": True}
    in_folds = {"continuous": True, "evidence": "parents"}
    rows = [
        *(("simulate", Job("simulate", n, 10), R) for n in (50, MILLION)),
        *(
            ("Hartemink", replace(job, **cut), R)
            for job in (small, usual, wide, Job("", MILLION, 10))
        ),
        ("Hartemink from 100 states", replace(usual, **cut, initial_states=100), R),
        *(("cv", job, EXACT) for job in (small, usual, wide)),
        *(
            ("cv, with intervals", replace(job, intervals=True), EXACT)
            for job in (small, usual, wide)
        ),
        *(
            ("compare, 3 models", replace(job, feature="compare"), ())
            for job in (small, usual, wide)
        ),
        ("cv, 1 repeat, beside bayes-lw", middle, R),
        ("cv, 1 repeat, half hidden, beside bayes-lw", replace(middle, **half), R),
        *(("cv, 1 repeat", job, EXACT) for job in (middle, large)),
        *(("cv, 1 repeat, half hidden", replace(job, **half), EXACT) for job in (middle, large)),
        *(("cv, from parents", replace(job, **parents), R) for job in (small, usual, wide)),
        ("cv, 1 repeat, from parents", replace(large, **parents), R),
        *(("cv, 5% missing", replace(job, missing=0.05), EXACT) for job in (small, usual, wide)),
        ("cv, 1 repeat, 5% missing", replace(large, missing=0.05), EXACT),
        *(("cv, cut in folds", replace(job, **in_folds), R) for job in (small, usual)),
        ("cv, 1 repeat, cut in folds", replace(wide, **in_folds, repeats=1), R),
        ("cv, 1 repeat, cut in folds", replace(large, **in_folds, nodes=10), R),
        *(
            ("choose_k, from parents", replace(job, feature="choose_k", **parents), R)
            for job in (small, usual, wide)
        ),
        *(
            (
                "expected_error, beside 10 repeats",
                replace(job, feature="expected_error", **parents),
                R,
            )
            for job in (small, STUDY, large)
        ),
        *(("predict", Job("predict", 100_000), (peer,)) for peer in ("pgmpy", *EXACT)),
        *(("predict", replace(job, feature="predict"), EXACT) for job in (small, wide, large)),
    ]
    return _compared(bench, rows)


def readers(bench: Bench) -> Rows:
    everyone, pandas = ("pgmpy", *EXACT), ("pgmpy",)
    sizes = {"csv": (50, 5000, MILLION), "cas": (MILLION,), "xlsx": (5000,), "parquet": (MILLION,)}
    rows = [
        (f".{suffix}", Job("read_table", n, suffix=suffix), everyone if suffix == "csv" else pandas)
        for suffix in sizes
        for n in sizes[suffix]
    ]
    python = ("pgmpy", "pyAgrum")
    peers = {
        "bif": everyone,
        "net": everyone,
        "xdsl": python,
        "bifxml": python,
        "dne": (),
        "yaml": (),
    }
    rows += [
        (f".{suffix}", Job("read_network", 5000, nodes, suffix=suffix), peers[suffix])
        for suffix in peers
        for nodes in (10, 200)
    ]
    return _compared(bench, rows)


def command(bench: Bench) -> Rows:
    usual = Job("cv", 5000, 10)
    rows = [
        *(("cv", job, EXACT) for job in (Job("cv", 50, 10), usual, Job("cv", 5000, 200))),
        ("cv --evidence parents", replace(usual, evidence="parents"), R),
        ("cv, half hidden", replace(usual, evidence="half"), EXACT),
        ("cv, 5% missing", replace(usual, missing=0.05), EXACT),
        ("cv, cut in folds", replace(usual, continuous=True, evidence="parents"), R),
        (
            "cv -k n --evidence parents",
            Job("cv", MILLION, k=MILLION, repeats=1, evidence="parents"),
            R,
        ),
        ("cv --network hc", Job("search", 5000, repeats=10), EXACT),
        ("sample", Job("sample", 5000, drawn=100_000, suffix="bif"), R),
        ("choose-k", replace(usual, feature="choose_k", evidence="parents"), R),
        *(("discretize", Job("discretize", n, 10, continuous=True), R) for n in (5000, MILLION)),
        *(("predict", Job("predict", n, suffix="json"), EXACT) for n in (50, 100_000)),
    ]
    return _compared(bench, rows, whole=True)


def growth(bench: Bench) -> Rows:
    base = Job("cv", 100_000, repeats=10)
    rows = [
        *(("k = 10, 10 repeats", replace(base, cases=n)) for n in (10_000, 100_000, MILLION)),
        ("k = 1,000, 10 repeats", replace(base, k=1000)),
        ("k = 10, 500 repeats", replace(base, repeats=500)),
        ("the same on two threads", replace(base, repeats=500, threads=2)),
        ("leave-one-out", replace(base, cases=MILLION, k=MILLION)),
        ("k = 10, 10 repeats, with intervals", replace(base, cases=MILLION, intervals=True)),
        ("twelve 4-state parents", replace(base, nodes=13, network="twelve parents")),
    ]
    return _compared(bench, [(label, job, ()) for label, job in rows])


SECTIONS: dict[str, Callable[[Bench], Rows]] = {
    section.__name__: section for section in (study, library, learning, command, readers, growth)
}
