# Beyond the paper: the config's `networks`, each as the truth behind many data sets.

PLANS = STUDY.plans


def network_seconds(wildcards):
    """About how long a job takes. Searches grow as nodes squared, their leave-one-out as n squared."""
    plan, n = PLANS[wildcards.family], size(wildcards)
    entry = plan.entry
    search = entry.search_repeats * (0.015 + n / 2e5) + (n / 7e3) ** 2  # at 25 nodes
    searches = entry.search_replicates * search * max(1, plan.nodes / 25) ** 2
    seconds = entry.replicates * entry.repeats * (0.003 + n / 1e6) + searches
    return min(plan.per_job, entry.count) * seconds * (30 if entry.missing else 1)


rule network_batch:
    """Draw the data sets of one size from some networks, and run every experiment on them."""
    input:
        file=lambda wildcards: PLANS[wildcards.family].files,
        kernels=FURTHER_KERNELS,
    output:
        measures=f"{OUT}/networks/{{family}}/n{{n}}_{{batch}}.parquet",
    log:
        f"{OUT}/logs/networks/{{family}}_n{{n}}_{{batch}}.log",
    threads: 1
    resources:
        mem_mb=lambda wildcards: megabytes(2_000_000 + 500 * size(wildcards)),
        runtime=lambda wildcards: minutes(network_seconds(wildcards)),
    params:
        step=step("networks.batch:run_batch", "io", "io/formats"),
        digests=lambda wildcards: PLANS[wildcards.family].digests,
        settings=lambda wildcards: PLANS[wildcards.family].settings,
        seed=STUDY.seed,
        n=size,
        folds=lambda wildcards: PLANS[wildcards.family].folds[size(wildcards)],
        fresh_cases=STUDY.fresh_cases,
        batch=batch_range,
    script:
        "../scripts/step.py"


NETWORK_TABLES = [
    "networks",
    "network_truths",
    "network_accuracy",
    "network_k",
    "network_repeats",
    "network_contrasts",
    "network_rules",
    "network_ensembles",
]
LARGEST_FAMILY = max((p.entry.count * p.entry.replicates for p in PLANS.values()), default=0)


rule network_summaries:
    """Summarize each network, and each family of them."""
    input:
        measures=[
            rules.network_batch.output.measures.format(family=name, n=n, batch=batch)
            for name, plan in PLANS.items()
            for n in plan.folds
            for batch in plan.batches
        ],
    output:
        **{name: table(name, NETWORKS) for name in NETWORK_TABLES},
    log:
        f"{OUT}/logs/network_summaries.log",
    threads: 1
    resources:
        mem_mb=megabytes(100 * LARGEST_FAMILY),
        runtime=minutes(sum(plan.entry.count for plan in PLANS.values())),
    params:
        step=step("summaries.networks:summarize", "study/networks"),
        entries=[plan.entry.model_dump() for plan in PLANS.values()],
        folds={name: plan.folds for name, plan in PLANS.items()},
        jobs={name: len(plan.batches) for name, plan in PLANS.items()},
    script:
        "../scripts/step.py"


rule network_figures:
    """Draw which k, how many repeats, the other ways to split, and the structure learned first."""
    input:
        networks=rules.network_summaries.output.networks,
        accuracy=rules.network_summaries.output.network_accuracy,
        by_k=rules.network_summaries.output.network_k,
        by_repeats=rules.network_summaries.output.network_repeats,
        contrasts=rules.network_summaries.output.network_contrasts,
    output:
        **{
            name: figure(f"networks_{name}_{{family}}", f"networks_{name}", NETWORKS)
            for name in ["k", "repeats", "spread", "splits", "structure_first"]
        },
    log:
        f"{OUT}/logs/network_figures/{{family}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("figures.networks:draw_figures", "report", "study/networks", "study/summaries"),
        name=lambda wildcards: wildcards.family,
    script:
        "../scripts/step.py"
