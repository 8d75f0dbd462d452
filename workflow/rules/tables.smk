TABLES = [
    "data_sets",
    "classification_error",
    "fold_variance",
    "log_loss",
    "confusion_matrices",
    "optimal_k",
    "effects",
    "effect_means",
    "cpu_time",
    "paper_error",
    "paper_optimal_k",
    "paper_agreement",
]


rule tables:
    """Summarize the scores, and set them beside the paper's."""
    input:
        summaries=per_data_set(rules.simulate.output.summary),
        scores=rules.gather.output.scores,
        confusion=rules.gather.output.confusion,
        timings=rules.gather.output.timings,
    output:
        **{name: table(name) for name in TABLES},
    log:
        f"{OUT}/logs/tables.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(len(STUDY.names) * SCORES * STUDY.discretize.states**2),
        runtime=minutes(0),
    params:
        step=step("tables.write:write_tables"),
        variants=STUDY.names,
        papers=STUDY.papers,
        tolerances=STUDY.tolerances,
    script:
        "../scripts/step.py"
