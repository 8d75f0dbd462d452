# Beyond the paper: many data sets, each with the true error of its model.

BATCH = min(STUDY.batch_size, STUDY.replicates)
# About as many numbers as are kept for a replicate of one size.
MEASURES = 50 * max(map(len, STUDY.replicate_folds.values()))


rule replicates:
    """Draw a batch of a variant's data sets of one size, and run every experiment on them."""
    input:
        kernels=FURTHER_KERNELS,
    output:
        measures=f"{OUT}/replicates/{{variant}}/n{{n}}_{{batch}}.parquet",
    log:
        f"{OUT}/logs/replicates/{{variant}}_n{{n}}_{{batch}}.log",
    threads: 1
    resources:
        mem_mb=megabytes(10 * VALUES + STUDY.fresh_cases // 2 + BATCH * MEASURES // 2),
        runtime=minutes(BATCH * (0.2 + VALUES * SCORES / 3e8)),
    params:
        step=step("replicates.batch:run_batch"),
        population=lambda wildcards: STUDY.population(wildcards.variant),
        how=STUDY.discretize.model_dump(),
        iss=STUDY.iss,
        seed=STUDY.seed,
        n=size,
        folds=lambda wildcards: STUDY.replicate_folds[size(wildcards)],
        repeats=STUDY.repeats,
        fresh_cases=STUDY.fresh_cases,
        batch=batch_range,
    script:
        "../scripts/step.py"


SUMMARIES = [
    "true_losses",
    "cv_accuracy",
    "best_k",
    "variance_split",
    "fit_budget",
    "variant_k",
    "variant_repeats",
    "choose_k_rule",
    "leak",
    "unseen",
    "ensembles",
    "error_bands",
    "curve_shapes",
]
LARGEST_POOL = max(map(len, STUDY.pools.values())) * STUDY.replicates


rule summaries:
    """Summarize the replicates of each variant, and of those that differ in margins alone."""
    input:
        measures=expand(
            rules.replicates.output.measures,
            variant=STUDY.names,
            n=STUDY.sizes,
            batch=STUDY.batches,
        ),
    output:
        **{name: table(name, BEYOND) for name in SUMMARIES},
    log:
        f"{OUT}/logs/summaries.log",
    threads: 1
    resources:
        mem_mb=megabytes(LARGEST_POOL * MEASURES // 5),
        runtime=minutes(len(STUDY.names) * len(STUDY.batches) / 4),
    params:
        step=step("summaries.write:summarize", "study/tables", "study/networks"),
        pools=STUDY.pools,
        folds=STUDY.replicate_folds,
        repeats=STUDY.repeats,
    script:
        "../scripts/step.py"


rule replicate_figures:
    """Draw the estimate's accuracy, the leak, the ensembles, and Table 4 on our bands."""
    input:
        accuracy=rules.summaries.output.cv_accuracy,
        by_k=rules.summaries.output.variant_k,
        by_repeats=rules.summaries.output.variant_repeats,
        leak=rules.summaries.output.leak,
        unseen=rules.summaries.output.unseen,
        ensembles=rules.summaries.output.ensembles,
        bands=rules.summaries.output.error_bands,
        published=rules.tables.output.paper_error,
    output:
        **{
            name: figure(name, category=BEYOND)
            for name in ["rmse_by_k", "bias_by_k", "ensemble_gain"]
            + ["table4_on_bands"] * bool(STUDY.papers)
        },
        **{
            name: figure(name, f"{name}_figure", BEYOND)
            for name in ["variant_k", "variant_repeats"]
        },
    log:
        f"{OUT}/logs/replicate_figures.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("figures.replicates:draw_figures", "report", "study/tables"),
        pools=STUDY.pools,
    script:
        "../scripts/step.py"
