# Beyond the paper: experiments on kfoldbn's own defaults.

from kfoldbn.study.checks.design import CONTESTS, SETTINGS

CHECKED = "kfoldbn's defaults"  # a category of the report
USES = "study/networks", "study/replicates"


rule intervals:
    """Set the intervals of one setting's data sets beside their models' true losses."""
    input:
        kernels=FURTHER_KERNELS,
    output:
        measures=f"{OUT}/checks/intervals/{{setting}}.parquet",
    log:
        f"{OUT}/logs/intervals/{{setting}}.log",
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(STUDY.checks.intervals),
    params:
        step=step("checks.intervals:run_setting", *USES),
        name=lambda wildcards: wildcards.setting,
        seed=STUDY.seed,
        data_sets=STUDY.checks.intervals,
    script:
        "../scripts/step.py"


rule contests:
    """Compare two networks that are equally good, or four SEs apart."""
    input:
        kernels=FURTHER_KERNELS,
    output:
        measures=f"{OUT}/checks/contests/{{setting}}.parquet",
    log:
        f"{OUT}/logs/contests/{{setting}}.log",
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(STUDY.checks.intervals / 5),
    params:
        step=step("checks.comparisons:run_contest"),
        name=lambda wildcards: wildcards.setting,
        seed=STUDY.seed,
        data_sets=STUDY.checks.intervals,
    script:
        "../scripts/step.py"


rule coverage:
    """Say how often the intervals cover, and how often two networks are told apart."""
    input:
        settings=expand(rules.intervals.output.measures, setting=SETTINGS),
        contests=expand(rules.contests.output.measures, setting=CONTESTS),
    output:
        **{name: table(name, CHECKED) for name in ["interval_coverage", "comparisons"]},
    log:
        f"{OUT}/logs/coverage.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("summaries.coverage:summarize", "study/checks"),
    script:
        "../scripts/step.py"


rule coverage_figure:
    input:
        table=rules.coverage.output.interval_coverage,
    output:
        coverage=figure("coverage", category=CHECKED),
    log:
        f"{OUT}/logs/coverage_figure.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("figures.coverage:draw_figure", "report", "study/summaries"),
    script:
        "../scripts/step.py"


rule priors:
    """Set the default prior beside the usual ones."""
    input:
        kernels=FURTHER_KERNELS,
    output:
        priors=table("priors", CHECKED),
    log:
        f"{OUT}/logs/priors.log",
    threads: 1
    resources:
        mem_mb=megabytes(20_000 * STUDY.checks.prior),
        runtime=minutes(2 * STUDY.checks.prior),
    params:
        step=step("checks.prior:compare_priors", *USES, "study/summaries"),
        seed=STUDY.seed,
        networks=STUDY.checks.prior,
    script:
        "../scripts/step.py"


rule em:
    """Measure what EM saves, by the share of cases that counting leaves out."""
    input:
        kernels=FURTHER_KERNELS,
    output:
        em_gains=table("em_gains", CHECKED),
    log:
        f"{OUT}/logs/em.log",
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(STUDY.checks.em / 2),
    params:
        step=step("checks.em:measure_gains", *USES, "study/summaries"),
        seed=STUDY.seed,
        networks=STUDY.checks.em,
    script:
        "../scripts/step.py"
