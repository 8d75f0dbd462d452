rule simulate:
    """Draw a variant's data set of one size, and cut it into states as a whole."""
    input:
        kernels=KERNELS,
    output:
        cases=f"{OUT}/data/{{variant}}/continuous_n{{n}}.csv",
        states=f"{OUT}/data/{{variant}}/discrete_n{{n}}.csv",
        cuts=f"{OUT}/parts/{{variant}}/cuts_n{{n}}.csv",
        summary=f"{OUT}/parts/{{variant}}/summary_n{{n}}.csv",
    log:
        f"{OUT}/logs/simulate/{{variant}}_n{{n}}.log",
    threads: 1
    resources:
        mem_mb=megabytes(VALUES),
        runtime=minutes(VALUES / 5e4),
    params:
        step=step("simulation:simulate"),
        population=lambda wildcards: STUDY.population(wildcards.variant),
        seed=STUDY.seed,
        n=size,
        how=STUDY.discretize.model_dump(),
    script:
        "../scripts/step.py"
