"""Checking a config before any job starts, and slicing it for the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, get_args

from pydantic import ValidationError

from kfoldbn import limits
from kfoldbn.errors import InputError, listing, suggestion
from kfoldbn.network.dag import Network
from kfoldbn.simulate.margins import margin
from kfoldbn.study.networks.plan import Plan, batches, check_entry, plan_entry
from kfoldbn.study.replicates.design import FEW_FOLDS
from kfoldbn.study.schema import MarginSet, Settings, Variant
from kfoldbn.study.the_paper import is_the_papers
from kfoldbn.study.variants import Population, population_copula
from kfoldbn.validate.fold_count import fold_count


class Study(Settings):
    """A config, with what follows from it. Each slice is plain data, fit for a rule's params."""

    @cached_property
    def dag(self) -> Network:
        return Network.from_model_string(self.network.strip())

    @cached_property
    def model(self) -> dict[str, str]:
        return {"network": self.dag.model_string, "target": self.dag.find(self.target, "target")}

    @cached_property
    def sizes(self) -> list[int]:
        return sorted(self.sample_sizes)

    @cached_property
    def names(self) -> list[str]:
        return [variant.name for variant in self.variants]

    @cached_property
    def k_labels(self) -> list[str]:
        """Each k in one spelling: the numbers ascending, and then n-5, n-1 and the like."""
        huge = 10**18
        counts = sorted(fold_count(k, huge) for k in self.k_values)
        return [str(k) if k < huge // 2 else f"n{k - huge or ''}" for k in counts]

    @cached_property
    def folds(self) -> dict[int, dict[str, int]]:
        """For each sample size, the k that suit it, ascending. Two that coincide are run once."""
        folds = {}
        for n in self.sizes:
            labels = {fold_count(label, n): label for label in reversed(self.k_labels)}
            folds[n] = {labels[k]: k for k in sorted(labels) if 2 <= k <= n}
        return folds

    @cached_property
    def replicate_folds(self) -> dict[int, dict[str, int]]:
        """The same with leave-one-out, and with k = 2 if no other is small enough to refit."""
        folds = {}
        for n, own in self.folds.items():
            small = {2: "2"} if min(own.values()) > FEW_FOLDS else {}
            labels = small | {n: "n"} | {k: label for label, k in own.items()}
            folds[n] = {labels[k]: k for k in sorted(labels)}
        return folds

    @cached_property
    def batches(self) -> list[str]:
        """The first and last replicate of each job, as in "0-99"."""
        return batches(self.replicates, self.batch_size)

    @cached_property
    def pools(self) -> dict[str, list[str]]:
        """The variants that differ in their margins alone, under a name such as "dep_*".

        Cut points of equal width depend on the margins, so then each variant stands alone.
        """
        if self.discretize.method == "interval":
            return {name: [name] for name in self.names}
        alike = defaultdict(list)
        for name in self.names:
            population = self.population(name)
            alike[population["D"], frozenset(population["fixed"].items())].append(name)
        pools = {}
        for names in alike.values():
            stem = "".join(names[0].partition("_")[:2])
            shared = len(names) > 1 and [n for n in self.names if n.startswith(stem)] == names
            pools[f"{stem}*" if shared else "+".join(names)] = names
        return pools

    @cached_property
    def papers(self) -> list[str]:
        """The variants that are the paper's own, and so bear on its claims."""
        return [
            name for name in self.names if is_the_papers(self.population(name), self.discretize)
        ]

    @cached_property
    def plans(self) -> dict[str, Plan]:
        return {entry.name: plan_entry(entry, self) for entry in self.networks}

    @cached_property
    def example(self) -> tuple[str, int]:
        """The variant and sample size for the figures that show just one."""
        variant = next((each for each in self.variants if each.example), self.variants[0])
        return variant.name, self.sizes[len(self.sizes) // 2]

    @property
    def notes(self) -> list[str]:
        """What the run leaves out."""
        skipped = [
            f"k = {label} is skipped for n = {n}: "
            + (f"it repeats k = {k}." if k in folds.values() else f"k must be from 2 to {n}.")
            for n, folds in self.folds.items()
            for label in self.k_labels
            if label not in folds
            for k in [fold_count(label, n)]
        ]
        return skipped + [
            f"The margins {each.name!r} name {listing(spare)}, which the network does not use."
            for each in self.margins
            if (spare := [node for node in each.nodes if node not in self.dag.parents])
        ]

    def margin_set(self, variant: Variant) -> MarginSet:
        sets = {each.name: each for each in self.margins}
        if variant.margins not in sets:
            hint = suggestion(variant.margins, sets)
            raise InputError(f"There is no set of margins named {variant.margins!r}. {hint}")
        return sets[variant.margins]

    def population(self, name: str) -> Population:
        """All that a variant's data depend on, but for the seed and the sample size."""
        variant = self.variants[self.names.index(name)]
        margins, target = self.margin_set(variant), self.model["target"]
        fixed: dict[tuple[str, str], float] = {}
        if variant.into_target is not None:
            fixed = {(parent, target): variant.into_target for parent in self.dag.parents[target]}
        for arc, correlation in variant.correlations.items():
            parent, arrow, child = arc.partition("->")
            if not arrow:
                raise InputError(f'Write an arc in correlations as "A -> B", not {arc!r}.')
            fixed[parent.strip(), child.strip()] = correlation
        return Population(
            name=name,
            network=self.dag.model_string,
            target=target,
            D=variant.D,
            fixed=fixed,
            margin_set=margins.name,
            CoV=margins.CoV,
            margins={node: margins.nodes[node].model_dump() for node in self.dag.nodes},
        )


@contextmanager
def _at(key: str) -> Iterator[None]:
    """Say which key an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _keys_beside(location: Iterable[str | int]) -> list[str]:
    """The keys allowed in the section at this location."""
    section: Any = Settings
    for key in location:
        section = section.model_fields[key].annotation if isinstance(key, str) else section
        section = next(iter(get_args(section)), section)
    return list(section.model_fields)


def _explain(error: ValidationError) -> str:
    """One fault in words. An unknown key comes first, as it is often a missing one misspelt."""
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    location, kind = fault["loc"], fault["type"]
    if location[0] == "networks" and location[2:3] in (("iss",), ("evidence",)):
        location = location[:3]  # less the name of one of its two types
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if kind == "extra_forbidden":
        return f"{key}: Unknown key. {suggestion(location[-1], _keys_beside(location[:-1]))}"
    if kind == "missing":
        return f"{key}: This key is missing. Add it."
    wanted = {
        "model_type": "It should be a mapping of keys to values",
        "string_pattern_mismatch": "A name should be letters and digits, with _ . or - after one",
        "string_type": "It should be text in quotes",
        "too_long": "It should be one number, or the two ends of a range",
        "too_short": "It should list at least one value",
        "value_error": "It should be a number",
    }.get(kind, fault["msg"].replace("Input", "It").split(", unable")[0].split(", got")[0])
    return f"{key}: {wanted}, not {fault['input']!r:.80}."


def _check_distinct(values: Iterable[object]) -> None:
    for value, count in Counter(str(value).casefold() for value in values).items():
        if count > 1:
            raise InputError(f"{value} is listed {count} times. Keep one.")


def _check_network(study: Study) -> None:
    with _at("network"):
        if len(study.dag.nodes) < 2:
            raise InputError("It needs a covariate beside the target.")
        for node, parents in study.dag.parents.items():
            size = study.discretize.states ** (len(parents) + 1)
            fix = "pgmpy must hold it in full. Give the node fewer parents, or use fewer states."
            limits.check(f"entries in the table of {node!r}", size, limits.DENSE_TABLE, fix)
    with _at("target"):
        study.dag.find(study.target, "target")
    how = study.discretize
    if how.method == "hartemink" and how.initial_states < how.states:
        raise InputError(f"discretize.initial_states: It should be at least states, {how.states}.")


def _check_sizes(study: Study) -> None:
    with _at("sample_sizes"):
        _check_distinct(study.sample_sizes)
        limits.check("values", study.sizes[-1] * len(study.dag.nodes), limits.VALUES)
    with _at("k_values"):
        _check_distinct(study.k_labels)
        for label in study.k_labels:
            if not any(2 <= fold_count(label, n) <= n for n in study.sizes):
                raise InputError(
                    f"k = {label} suits no sample size: k must be from 2 to n, and the largest n "
                    f"is {study.sizes[-1]}. Change or remove it."
                )
        for n, folds in study.folds.items():
            if not folds:
                raise InputError(f"No k suits n = {n}. Add one from 2 to {n}.")
    with _at("tolerances"):
        _check_distinct(study.tolerances)


def _check_margins(study: Study) -> None:
    with _at("margins"):
        _check_distinct(each.name for each in study.margins)
    used = {variant.margins for variant in study.variants}
    for each in study.margins:
        missing = [node for node in study.dag.nodes if node not in each.nodes]
        if missing and each.name in used:
            raise InputError(
                f"margins[{each.name}].nodes: No margin for {listing(missing)}. "
                "Give each node of the network one, such as {family: norm}."
            )
        for node, setting in each.nodes.items():
            with _at(f"margins[{each.name}].nodes.{node}"):
                margin(setting.model_dump())


def _check_variants(study: Study) -> None:
    with _at("variants"):
        _check_distinct(study.names)
        if len(examples := [each.name for each in study.variants if each.example]) > 1:
            raise InputError(f"{listing(examples)} are all marked as the example. Keep one.")
    for name in study.names:
        with _at(f"variants[{name}]"):
            population_copula(study.population(name))


def _check_networks(study: Study) -> None:
    with _at("networks"):
        _check_distinct(entry.name for entry in study.networks)
    for name, plan in study.plans.items():
        for key in ("sample_sizes", "structures"):
            with _at(f"networks[{name}].{key}"):
                _check_distinct(getattr(plan.entry, key))
        with _at(f"networks[{name}]"):
            check_entry(plan.entry)
    with _at("networks"):
        entries = (plan.entry for plan in study.plans.values())
        _check_distinct(each.member(number) for each in entries for number in range(each.count))


def load_study(config: Mapping[str, Any]) -> Study:
    """The checked config. The first fault raises an InputError that starts with its key."""
    try:
        study = Study.model_validate(config)
    except ValidationError as error:
        raise InputError(_explain(error)) from None
    if set(study.output) & set("{}"):
        raise InputError("output: Snakemake takes { } for a wildcard. Choose a name without them.")
    for check in (_check_network, _check_sizes, _check_margins, _check_variants, _check_networks):
        check(study)
    return study
