# Which k for k-fold cross-validation of a discrete Bayesian network? See config.yaml.

from pathlib import Path


configfile: Path(workflow.basedir, "config.yaml")


report: "workflow/report/study.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/cross_validate.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/replicates.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/networks.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/boosted_trees.smk"


PAPER = [*rules.tables.output, *rules.refit.output, *rules.figures.output]
ON_NETWORKS = [
    *(rules.network_summaries.output if PLANS else ()),
    *expand(rules.network_figures.output, family=PLANS),
]
CHECKS = [
    *([*rules.coverage.output, *rules.coverage_figure.output] if STUDY.checks.intervals else ()),
    *(rules.priors.output if STUDY.checks.prior else ()),
    *(rules.em.output if STUDY.checks.em else ()),
]
RESULTS = [
    *PAPER,
    *rules.summaries.output,
    *rules.replicate_figures.output,
    *rules.exact.output,
    *rules.state_errors.output,
    *rules.discretizers.output,
    *rules.whole_runs.output,
    *rules.claim_figures.output,
    *rules.claims.output,
    *ON_NETWORKS,
    *CHECKS,
]


include: "workflow/rules/records.smk"


rule all:
    """The whole study, but for the boosted trees."""
    default_target: True
    input:
        RESULTS,
        rules.manifest.output,
    localrule: True


rule paper:
    """The part that Marcot & Hanea's paper has."""
    input:
        PAPER,
        rules.paper_manifest.output,
    localrule: True


rule networks:
    """The part on the config's `networks`."""
    input:
        lambda _: ON_NETWORKS or stop("The config lists no networks. See docs/config.md."),
        rules.networks_manifest.output,
    localrule: True


rule checks:
    """The experiments on kfoldbn's own intervals, prior and EM."""
    input:
        lambda _: CHECKS or stop("The config's checks are all 0, or absent. See docs/config.md."),
    localrule: True
