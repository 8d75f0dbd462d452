"""The keys of config.yaml, and the values that each may take."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from kfoldbn import limits


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


Whole = Annotated[int, BeforeValidator(_no_truth_value)]
Number = Annotated[float, BeforeValidator(_no_truth_value), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Correlation = Annotated[Number, Field(gt=-1, lt=1)]
StateCount = Annotated[Whole, Field(ge=2, le=limits.STATES)]
Repeats = Annotated[Whole, Field(ge=1, le=limits.REPEATS)]
Replicates = Annotated[Whole, Field(ge=2, le=100_000)]
SampleSizes = Annotated[list[Annotated[Whole, Field(ge=10, le=limits.CASES)]], Field(min_length=1)]
# Names become folders.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=60)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Discretize(Section):
    method: Literal["hartemink", "quantile", "interval"]
    states: StateCount
    initial_states: StateCount


class Variant(Section):
    name: Name
    margins: str
    D: Annotated[Positive, Field(le=1)] | None = None
    into_target: Correlation | None = None
    correlations: dict[str, Correlation] = Field(default_factory=dict)
    example: bool = False


class MarginSetting(BaseModel):
    """A family of scipy.stats, and its parameters under their own names."""

    model_config = ConfigDict(extra="allow", frozen=True)
    __pydantic_extra__: dict[str, Number] = Field(init=False)

    family: str


class MarginSet(Section):
    name: Name
    CoV: Positive | None = None
    nodes: dict[str, MarginSetting]


def _as_range(value: object) -> object:
    """One number is a range too."""
    ends = list(value) if isinstance(value, list | tuple) else [value]
    return ends * 2 if len(ends) == 1 else ends


def _ascending(ends: tuple[Any, Any]) -> tuple[Any, Any]:
    return min(ends), max(ends)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


End = TypeVar("End")
Range = Annotated[tuple[End, End], BeforeValidator(_as_range), AfterValidator(_ascending)]
Words = Annotated[list[End], BeforeValidator(_as_list), Field(min_length=1)]


class RandomNetworks(Section):
    count: Annotated[Whole, Field(ge=1, le=10_000)]
    nodes: Range[Annotated[Whole, Field(ge=3, le=limits.NODES)]] = (5, 50)
    parents: Range[Annotated[Whole, Field(ge=1, le=limits.DENSE_PARENTS)]] = (1, 4)
    states: Range[StateCount] = (2, 4)
    concentration: Range[Annotated[Number, Field(ge=0.01, le=1000)]] = (0.2, 5)
    rarest: Range[Annotated[Number, Field(ge=0.001, le=0.5)]] = (0.03, 0.5)
    places: Words[Literal["root", "middle", "leaf"]] = ["root", "middle", "leaf"]


class NetworkEntry(Section):
    """A `file` with its `target`, or else `random` networks.

    The study fills in the numbers that are left out: see `plan_entry`.
    """

    name: Name
    file: str | None = None
    target: str | None = None
    random: RandomNetworks | None = None
    sample_sizes: SampleSizes = []
    replicates: Replicates = 0
    search_replicates: Replicates = 0
    repeats: Repeats = 0
    search_repeats: Annotated[Repeats, Field(ge=2)] = 0  # with one, their variance is unknown
    structures: Words[Literal["fixed", "hc", "tan", "tabu", "naive"]] = ["fixed", "hc", "tan"]
    evidence: str | list[str] = "all"
    estimator: Literal["bayes", "mle", "laplace", "counting"] = "bayes"
    iss: Positive | Literal["auto"] = "auto"
    stratify: bool = False
    missing: Annotated[Number, Field(ge=0, le=0.9)] = 0

    @property
    def count(self) -> int:
        return self.random.count if self.random else 1

    def member(self, number: int) -> str:
        """The name of one of its networks."""
        return f"{self.name}-{number}" if self.random else self.name


class Checks(Section):
    """How much of each experiment on kfoldbn's own defaults to run. With 0 it is left out."""

    intervals: Annotated[Whole, Field(ge=0, le=100_000)]  # data sets for each setting
    prior: Annotated[Whole, Field(ge=0, le=10_000)]  # networks for each setting
    em: Annotated[Whole, Field(ge=0, le=100_000)]  # networks


class Settings(Section):
    output: Annotated[str, Field(min_length=1)]
    seed: Annotated[Whole, Field(ge=0, lt=2**64)]
    repeats: Repeats
    sample_sizes: SampleSizes
    k_values: Annotated[list[Any], Field(min_length=1)]
    tolerances: Annotated[list[Positive], Field(min_length=1)]
    network: str
    target: str
    discretize: Discretize
    iss: Positive
    refit_folds: Annotated[Whole, Field(ge=1)]
    replicates: Replicates
    batch_size: Annotated[Whole, Field(ge=1)]
    fresh_cases: Annotated[Whole, Field(ge=1000, le=2**24)]
    boosted_data_sets: Annotated[Whole, Field(ge=2, le=10_000)]
    variants: Annotated[list[Variant], Field(min_length=1)]
    margins: Annotated[list[MarginSet], Field(min_length=1)]
    # A config from before these parts has neither key, and runs as it did.
    networks: list[NetworkEntry] = []
    checks: Checks = Checks(intervals=0, prior=0, em=0)
