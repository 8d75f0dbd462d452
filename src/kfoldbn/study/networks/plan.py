"""An entry of the config's `networks`: checking it, and dividing its work among jobs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kfoldbn import limits
from kfoldbn.errors import InputError
from kfoldbn.study.folds import USUAL_REPEATS, compared_folds
from kfoldbn.study.schema import NetworkEntry, RandomNetworks, Settings
from kfoldbn.validate.fold_count import fold_count

_PER_REPLICATE = 10  # a network's data set takes about a tenth of the time of a variant's


def batches(count: int, size: int) -> list[str]:
    """The first and last number of each job, as in "0-99"."""
    return [f"{first}-{min(first + size, count) - 1}" for first in range(0, count, size)]


@dataclass(frozen=True)
class Plan:
    entry: NetworkEntry  # with nothing left out
    folds: dict[int, dict[str, int]]  # for each sample size
    per_job: int  # networks

    @property
    def batches(self) -> list[str]:
        return batches(self.entry.count, self.per_job)

    @property
    def files(self) -> list[Path]:
        return [Path(self.entry.file).expanduser()] if self.entry.file else []

    @cached_property
    def nodes(self) -> float:
        """Of a typical network, by which a job's time is judged."""
        if self.entry.random:
            return sum(self.entry.random.nodes) / 2
        from kfoldbn.io.networks import read_network  # see `_check_file`

        return len(read_network(*self.files).nodes)

    @property
    def digests(self) -> list[str]:
        """Of the files. Snakemake alone would miss that one is replaced by an older one."""
        return [hashlib.sha256(path.read_bytes()).hexdigest() for path in self.files]

    @property
    def settings(self) -> dict[str, Any]:
        """All that one job depends on. More sizes or more networks leave it as it is."""
        family = self.entry.random and self.entry.random.model_copy(update={"count": 1})
        return self.entry.model_copy(update={"random": family}).model_dump(exclude={"sample_sizes"})


def plan_entry(entry: NetworkEntry, study: Settings) -> Plan:
    """What the entry leaves out follows the study's own keys."""
    replicates = entry.replicates or study.replicates
    repeats = entry.repeats or min(study.repeats, USUAL_REPEATS)
    numbers = {
        "sample_sizes": sorted(entry.sample_sizes or study.sample_sizes),
        "replicates": replicates,
        "search_replicates": min(entry.search_replicates or replicates, replicates),
        "repeats": repeats,
        "search_repeats": entry.search_repeats or max(repeats, 2),
    }
    entry = entry.model_copy(update=numbers)
    folds = {
        n: compared_folds((fold_count(k, n) for k in study.k_values), n) for n in entry.sample_sizes
    }
    return Plan(entry, folds, max(1, _PER_REPLICATE * study.batch_size // replicates))


def check_entry(entry: NetworkEntry) -> None:
    if (entry.file is None) == (entry.random is None):
        raise InputError("Give either a file and its target, or random: {count: 100}.")
    if entry.iss != "auto" and entry.estimator != "bayes":
        raise InputError(f"iss is for the estimator 'bayes', and not for {entry.estimator!r}.")
    nodes = _check_family(entry, entry.random) if entry.random else _check_file(entry)
    limits.check("values", entry.sample_sizes[-1] * nodes, limits.VALUES)


def _check_family(entry: NetworkEntry, family: RandomNetworks) -> int:
    if entry.target is not None or entry.evidence not in ("all", "parents"):
        raise InputError(
            "Random networks have nodes and targets of their own. Leave out the target, and "
            "give the evidence as all or parents."
        )
    size = family.states[1] ** min(family.parents[1] + 1, family.nodes[1])
    limits.check("entries in a table", size, limits.DENSE_TABLE, "Use fewer parents or states.")
    return family.nodes[1]


def _check_file(entry: NetworkEntry) -> int:
    # These load Numba, which a study without files would wait for in vain.
    from kfoldbn.io.networks import read_network
    from kfoldbn.network.question import Question
    from kfoldbn.validate.questions import with_evidence

    if entry.target is None:
        raise InputError("Add the target: the node to predict.")
    if set(str(entry.file)) & set("{}"):
        raise InputError("Snakemake takes { } for a wildcard. Give the file a path without them.")
    network = read_network(Path(str(entry.file)).expanduser())
    target = network.find(entry.target, "target")
    for node in network.nodes:
        network.table(node)  # which says what is wrong
    if len(network.nodes) < 2 or len(network.variable(target).names) < 2:
        raise InputError("The target needs two or more states, and another node beside it.")
    with_evidence(Question(target, ()), network, entry.evidence)
    return len(network.nodes)
