"""The same jobs with pyAgrum. It has no cross-validation, so a fold is a fit and predictions."""

from types import SimpleNamespace as Spec
from typing import Any

import pandas as pd
import pyagrum

from benchmarks.worker import Parts

SAMPLE = 2000  # cases predicted
pyagrum.setNumberOfThreads(1)


def _fit(spec: Spec, data: pd.DataFrame, em: bool = False) -> Any:
    template = pyagrum.BayesNet()
    for node in spec.parents:
        states = [state for state in data[node].cat.categories if state != "?"]
        template.add(pyagrum.LabelizedVariable(node, node, states))
    template.addArcs([(parent, node) for node, own in spec.parents.items() for parent in own])
    learner = pyagrum.BNLearner(data, template)
    learner.useBDeuPrior(1)
    if em:
        learner.useEM(1e-4)
    return learner.learnParameters(template.dag())


def cv(spec: Spec) -> Parts:
    data = pd.read_parquet(spec.parquet)
    training = data.ffill().bfill().iloc[len(data) // spec.k :]  # with gaps it would need EM
    inference = pyagrum.LazyPropagation(_fit(spec, training))
    inference.addTarget(spec.target)
    rows = data[spec.given].head(SAMPLE).to_dict("records")
    sample = [
        {node: state for node, state in row.items() if isinstance(state, str)} for row in rows
    ]

    def infer() -> None:
        for evidence in sample:
            inference.setEvidence(evidence)
            inference.posterior(spec.target)

    return [
        (lambda: _fit(spec, training), spec.k * spec.repeats),
        (infer, len(data) / len(sample) * spec.repeats),
    ]


def search(spec: Spec) -> Parts:
    """Hill-climbing: the searches alone."""
    data = pd.read_parquet(spec.parquet)
    training = data.iloc[len(data) // spec.k :]

    def learn() -> None:
        learner = pyagrum.BNLearner(training)
        learner.useScoreBIC()
        learner.useGreedyHillClimbing()
        learner.learnDAG()

    return [(learn, spec.k * spec.repeats)]


def em(spec: Spec) -> Parts:
    """The fits alone. One is saved, so that its likelihood can be set beside ours."""
    data = pd.read_parquet(spec.parquet)
    training = data.iloc[len(data) // spec.k :].astype(object).fillna("?")
    for node in training:
        training[node] = pd.Categorical(training[node], [*data[node].cat.categories, "?"])
    return [(lambda: pyagrum.saveBN(_fit(spec, training, em=True), f"{spec.csv}.bifxml"), spec.k)]


def sample(spec: Spec) -> Parts:
    network, drawn = pyagrum.loadBN(spec.file), min(spec.drawn, 10 * SAMPLE)
    return [(lambda: pyagrum.generateSample(network, drawn), spec.drawn / drawn)]


def predict(spec: Spec) -> Parts:
    from pyagrum import skbn

    data = pd.read_parquet(spec.parquet)
    model, sample = skbn.createBNClassifier(), data[spec.given].head(SAMPLE).astype(str)
    model.fromTrainedModel(_fit(spec, data), spec.target, data[spec.target].cat.categories[0])
    return [(lambda: model.predict_proba(sample), len(data) / len(sample))]


def read_table(spec: Spec) -> Parts:
    return [(lambda: pyagrum.BNLearner(spec.file), 1)]


def read_network(spec: Spec) -> Parts:
    return [(lambda: pyagrum.loadBN(spec.file), 1)]
