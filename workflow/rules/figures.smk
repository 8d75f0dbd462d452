# Figures 3 to 6 show the four smallest k.
RUN_K = [k for k in STUDY.k_labels if any(k in folds for folds in STUDY.folds.values())]
BOXED = {f"fig{number}_error_by_n": k for number, k in zip(range(3, 7), RUN_K)}
FIGURES = [
    "fig1_network",
    "fig2_hypotheses",
    "fig7_error_by_k",
    "fig8_log_loss_by_k",
    "fig9_running_se",
    "error_curves",
]


rule figures:
    """Draw Figures 1 to 9, and all the error curves."""
    input:
        scores=rules.gather.output.scores,
        data_sets=rules.tables.output.data_sets,
        errors=rules.tables.output.classification_error,
    output:
        **{name: figure(name) for name in FIGURES},
        **{name: figure(name, caption="error_by_n") for name in BOXED},
    log:
        f"{OUT}/logs/figures.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(len(STUDY.names) * SCORES * 10),
        runtime=minutes(0),
    params:
        step=step("figures.paper:draw_figures", "report", "study/tables"),
        variants=STUDY.names,
        pools=STUDY.pools,
        model=STUDY.model,
        shown=STUDY.example,
        boxed=BOXED,
    script:
        "../scripts/step.py"
