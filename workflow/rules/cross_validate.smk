rule cross_validate:
    """Score every repeat of every k on one data set."""
    input:
        states=rules.simulate.output.states,
        cuts=rules.simulate.output.cuts,
        kernels=KERNELS,
    output:
        scores=f"{OUT}/parts/{{variant}}/scores_n{{n}}.csv",
        confusion=f"{OUT}/parts/{{variant}}/confusion_n{{n}}.csv",
        timings=f"{OUT}/parts/{{variant}}/cpu_time_n{{n}}.csv",
    log:
        f"{OUT}/logs/cross_validate/{{variant}}_n{{n}}.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES + SCORES * STUDY.discretize.states**2),
        runtime=minutes(VALUES * SCORES / 1e8),
    params:
        step=step("scoring:score"),
        model=STUDY.model,
        folds=lambda wildcards: STUDY.folds[size(wildcards)],
        repeats=STUDY.repeats,
        seed=STUDY.seed,
        iss=STUDY.iss,
    script:
        "../scripts/step.py"


rule gather:
    """Join the files of each sample size into one for each variant."""
    input:
        parts=[
            path
            for pattern in (rules.simulate.output.cuts, *rules.cross_validate.output)
            for path in per_data_set(pattern)
        ],
    output:
        cuts=per_variant(f"{OUT}/data/{{variant}}/cuts.csv"),
        scores=per_variant(f"{OUT}/scores/{{variant}}/scores.csv"),
        confusion=per_variant(f"{OUT}/scores/{{variant}}/confusion.csv"),
        timings=per_variant(f"{OUT}/scores/{{variant}}/cpu_time.csv"),
    log:
        f"{OUT}/logs/gather.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(SCORES * STUDY.discretize.states**2),
        runtime=minutes(0),
    params:
        step=step("gather:gather"),
    script:
        "../scripts/step.py"


rule refit:
    """Refit a few folds of the example variant with pgmpy, which must give our losses."""
    input:
        states=per_data_set(rules.simulate.output.states, STUDY.example[:1]),
        cuts=per_data_set(rules.simulate.output.cuts, STUDY.example[:1]),
        kernels=KERNELS,
    output:
        check=table("pgmpy_check"),
    log:
        f"{OUT}/logs/refit.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES),
        runtime=minutes(VALUES * len(STUDY.k_labels) * STUDY.refit_folds / 1e5),
    params:
        step=step("refit:refit"),
        variant=STUDY.example[0],
        model=STUDY.model,
        folds=STUDY.folds,
        seed=STUDY.seed,
        checked_folds=STUDY.refit_folds,
    script:
        "../scripts/step.py"
