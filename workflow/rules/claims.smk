# Beyond the paper: its claims, and what it left undone on its own data sets.


rule exact:
    """Average over all partitions in closed form, and find the optimal k free of noise."""
    input:
        states=per_data_set(rules.simulate.output.states),
        cuts=per_data_set(rules.simulate.output.cuts),
        errors=rules.tables.output.classification_error,
        kernels=FURTHER_KERNELS,
    output:
        expected_error=table("expected_error", BEYOND),
        expected_optimal_k=table("expected_optimal_k", BEYOND),
    log:
        f"{OUT}/logs/exact.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES),
        runtime=minutes(len(STUDY.names) * VALUES * SCORES / 1e7),
    params:
        step=step("exact:expect", "study/tables"),
        variants=STUDY.names,
        model=STUDY.model,
        folds=STUDY.folds,
        repeats=STUDY.repeats,
        seed=STUDY.seed,
        iss=STUDY.iss,
        tolerances=STUDY.tolerances,
    script:
        "../scripts/step.py"


rule state_errors:
    """Give each state's Type I and II errors."""
    input:
        confusion=rules.tables.output.confusion_matrices,
    output:
        state_errors=table("state_errors", BEYOND),
    log:
        f"{OUT}/logs/state_errors.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("tables.states:write_state_errors"),
    script:
        "../scripts/step.py"


rule discretizers:
    """Compare the methods of cutting, and the numbers of states, as the paper's section 3.3 does."""
    input:
        cases=per_data_set(rules.simulate.output.cases),
        kernels=KERNELS,
    output:
        discretizers=table("discretizers", BEYOND),
    log:
        f"{OUT}/logs/discretizers.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES),
        runtime=minutes(len(STUDY.names) * VALUES / 1e5),
    params:
        step=step("discretization:compare_discretizers"),
        initial_states=STUDY.discretize.initial_states,
    script:
        "../scripts/step.py"


rule whole_runs:
    """Time runs that fit the network afresh in each fold, on the example variant."""
    input:
        **rules.refit.input,
    output:
        timings=table("cpu_time_refit", BEYOND),
    log:
        f"{OUT}/logs/whole_runs.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES),
        runtime=minutes(30 + VALUES * STUDY.sizes[-1] / 5e7),
    params:
        step=step("whole_runs:time_runs"),
        variant=STUDY.example[0],
        model=STUDY.model,
        folds=STUDY.folds,
        seed=STUDY.seed,
    script:
        "../scripts/step.py"


rule claim_figures:
    """Draw the variance among folds, what each discretizer costs, and CPU time against k."""
    input:
        folds=rules.tables.output.fold_variance,
        changes=rules.discretizers.output.discretizers,
        timings=rules.tables.output.cpu_time,
        refits=rules.whole_runs.output.timings,
    output:
        **{
            name: figure(name, f"{name}_figure", BEYOND)
            for name in ["fold_variance", "discretizers", "cpu_time"]
        },
    log:
        f"{OUT}/logs/claim_figures.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("figures.claims:draw_figures", "report"),
        pools=STUDY.pools,
        repeats=STUDY.repeats,
    script:
        "../scripts/step.py"


rule claims:
    """Judge the paper's claims, and set its Table 4 on our bands between data sets.

    Only the paper's own variants bear on them. Without any, the tables are empty.
    """
    input:
        scores=expand(f"{OUT}/scores/{{variant}}/scores.csv", variant=STUDY.papers),
        accuracy=rules.summaries.output.cv_accuracy,
        folds=rules.tables.output.fold_variance,
        discretizers=rules.discretizers.output.discretizers,
        bands=rules.summaries.output.error_bands,
        shapes=rules.summaries.output.curve_shapes,
        published=rules.tables.output.paper_error,
        timings=rules.tables.output.cpu_time,
        refits=rules.whole_runs.output.timings,
    output:
        **{name: table(name, BEYOND) for name in ["paper_claims", "paper_bands", "cpu_time_claim"]},
    log:
        f"{OUT}/logs/claims.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(len(STUDY.names) * SCORES * 10),
        runtime=minutes(0),
    params:
        step=step("summaries.write:judge_claims", "study/tables"),
        variants=STUDY.papers,
        pools=STUDY.pools,
        tolerances=STUDY.tolerances,
    script:
        "../scripts/step.py"
