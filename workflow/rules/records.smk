rule manifest:
    """Record the config, the seed and the versions."""
    input:
        results=RESULTS,
    output:
        manifest=report(f"{OUT}/manifest.json", caption="../report/manifest.rst", category="Run"),
    log:
        f"{OUT}/logs/manifest.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("records:write_manifest"),
        config=STUDY.model_dump(),
    script:
        "../scripts/step.py"


use rule manifest as paper_manifest with:
    input:
        results=PAPER,
    output:
        manifest=report(
            f"{OUT}/paper_manifest.json", caption="../report/manifest.rst", category="Run"
        ),
    log:
        f"{OUT}/logs/paper_manifest.log",


use rule manifest as networks_manifest with:
    input:
        results=ON_NETWORKS,
    output:
        manifest=report(
            f"{OUT}/networks_manifest.json", caption="../report/manifest.rst", category="Run"
        ),
    log:
        f"{OUT}/logs/networks_manifest.log",


rule reference:
    """Copy the tables and PNG figures to reference/.

    It declares no output, so that committed copies can never pass for the result of a run.
    """
    input:
        results=[*RESULTS, rules.boosted_trees.output.table],
    log:
        f"{OUT}/logs/reference.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("records:copy_reference"),
        folder=f"{OUT}/reference",
    script:
        "../scripts/step.py"
