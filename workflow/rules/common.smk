# The checked config, and what the rules share.
#
# A rule's `step` names a function of kfoldbn.study. It is called with the rule's other params,
# inputs and outputs, by their names. A rule is given only its own slice of the config, so that a
# change to the rest does not rerun it.

import re
import sys
from math import ceil

from snakemake.utils import available_cpu_count

from kfoldbn.errors import InputError
from kfoldbn.study.config import load_study
from kfoldbn.study.steps import step
from kfoldbn.study.recovery import join_run

join_run()  # the rules are read before Snakemake looks for a lock

# Jobs that take turns on one core gain nothing, and take more memory and CPU time in all.
if workflow.resource_settings.nodes is None and workflow.resource_settings.cores:
    workflow.register_resource("_cores", min(workflow.cores, available_cpu_count()))


def stop(message):
    print(message, file=sys.stderr)
    sys.exit(2)


try:
    STUDY = load_study(config)
except InputError as error:
    stop(f"Error in the config. {error}")

if workflow.is_main_process:
    for note in STUDY.notes:
        logger.warning(note)

OUT = Path(STUDY.output).expanduser().as_posix()
BEYOND, NETWORKS = "Beyond the paper", "Networks"  # categories of the report
# What the memory and the run time of a job grow with.
VALUES = sum(STUDY.sizes) * len(STUDY.dag.nodes)
SCORES = STUDY.repeats * sum(map(len, STUDY.folds.values()))


wildcard_constraints:
    variant="|".join(map(re.escape, STUDY.names)),
    n=r"\d+",
    batch=r"\d+-\d+",


def size(wildcards):
    return int(wildcards.n)


def batch_range(wildcards):
    return tuple(map(int, wildcards.batch.split("-")))


def per_data_set(pattern, variants=STUDY.names):
    """Each variant's sample sizes in turn."""
    return [pattern.format(variant=name, n=n) for name in variants for n in STUDY.sizes]


def per_variant(pattern):
    return expand(pattern, variant=STUDY.names)


def megabytes(numbers):
    """Room for the libraries, and for several copies of this many numbers."""
    return 700 + numbers // 10_000


def minutes(seconds):
    """Ample time for work that takes about this long, after compiling on a slow node."""
    return 10 + ceil(seconds / 10)


def table(name, category="Tables"):
    """A table's path, marked for the report with its caption in workflow/report/."""
    return report(f"{OUT}/tables/{name}.csv", caption=f"../report/{name}.rst", category=category)


def figure(name, caption=None, category="Figures"):
    """A figure's paths. The report shows the PNG."""
    path, caption = f"{OUT}/figures/{name}", f"../report/{caption or name}.rst"
    return [report(f"{path}.png", caption=caption, category=category), f"{path}.pdf"]


# As the input `kernels`, this makes a job wait until the kernels are compiled. Do not mark it
# ancient: Snakemake would then overlook the job's own reasons to rerun whenever the compiling reruns.
KERNELS, FURTHER_KERNELS = f"{OUT}/.kernels", f"{OUT}/.further_kernels"


rule compile_kernels:
    """Fill Numba's cache once, lest all jobs compile at the same time."""
    output:
        touch(KERNELS),
    log:
        f"{OUT}/logs/compile_kernels.log",
    priority: 1
    threads: 1
    resources:
        mem_mb=megabytes(0),
        runtime=minutes(0),
    params:
        step=step("warm_up:compile_kernels"),
    script:
        "../scripts/step.py"


use rule compile_kernels as compile_further with:
    input:
        kernels=KERNELS,
    output:
        touch(FURTHER_KERNELS),
    log:
        f"{OUT}/logs/compile_further.log",
    params:
        step=step("warm_up:compile_further"),
