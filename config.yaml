# The study of Marcot & Hanea (2020). docs/config.md explains each key.
output: results
seed: 1
repeats: 100
sample_sizes: [50, 500, 5000]
k_values: [2, 5, 10, 20, n-5, n-2, n-1]
tolerances: [0.001, 0.01] # k is optimal once the next k lowers the error by less than this

network: "[C1][C2|C1][C3][C4|C3][C5|C2:C4][C6|C1:C2][C7|C3:C4][C8|C5][C9|C1:C3][RV|C6:C7:C8:C9]"
target: RV

discretize: {method: hartemink, states: 4, initial_states: 8}
iss: 1 # the imaginary sample size of the BDeu log-loss
refit_folds: 2 # folds per k on which pgmpy checks our losses

# Beyond the paper: many data sets, each with its model's true error.
replicates: 100 # data sets for each variant and sample size
batch_size: 100 # replicates in one job; it changes no result
fresh_cases: 250000 # the largest sample on which true errors are measured
boosted_data_sets: 30 # for the target boosted_trees

# Any discrete network as the truth. Yours would be {name: mine, file: lake.dne, target: bloom}.
networks:
  - name: random
    random: # each network draws from these ranges
      count: 102
      nodes: [5, 50]
      parents: [1, 4] # the most of any node
      states: [2, 4] # likewise
      concentration: [0.2, 5] # of each table's rows: the less, the stronger the dependence
      rarest: [0.03, 0.5] # the share of the target's rarest state
      places: [root, middle, leaf] # of the target
    sample_sizes: [50, 200, 1000]
    replicates: 50 # data sets for each network and sample size
    structures: [fixed, hc, tan]
    search_replicates: 12 # of those, the ones on which the structure is learned too
    search_repeats: 3
    evidence: all
    estimator: bayes
    stratify: false
    missing: 0

# Experiments on kfoldbn's own defaults. With 0, one is left out.
checks:
  intervals: 300 # data sets for each setting
  prior: 10 # networks for each setting
  em: 200 # networks

# Each arc into the target has the rank correlation `into_target`. The other arcs share one, solved
# so that the determinant of the rank correlation matrix is D. Figures 2 and 7 to 9 show the example.
variants:
  - {name: dep_low, D: 1.0e-6, into_target: 0.65, margins: low}
  - {name: dep_medium, D: 1.0e-6, into_target: 0.65, margins: medium, example: true}
  - {name: dep_high, D: 1.0e-6, into_target: 0.65, margins: high}
  - {name: indep_low, D: 0.66, into_target: 0.25, margins: low}
  - {name: indep_medium, D: 0.66, into_target: 0.25, margins: medium}
  - {name: indep_high, D: 0.66, into_target: 0.25, margins: high}

# Any continuous distribution of scipy.stats. CoV is what the covariates' margins are meant to give.
margins:
  - name: low
    CoV: 0.01
    nodes:
      C1: {family: expon, loc: 99, scale: 1}
      C2: {family: gamma, a: 10000, scale: 0.01}
      C3: {family: weibull_min, c: 128, scale: 100}
      C4: {family: gamma, a: 6400, scale: 0.0125}
      C5: {family: lognorm, s: 0.01, scale: 100}
      C6: {family: beta, a: 5000, b: 5000, scale: 200}
      C7: {family: norm, loc: 100, scale: 1}
      C8: {family: loguniform, a: 98.3, b: 101.7}
      C9: {family: uniform, loc: 98.3, scale: 3.4}
      RV: {family: beta, a: 20, b: 5}
  - name: medium
    CoV: 0.1
    nodes:
      C1: {family: expon, loc: 9, scale: 1}
      C2: {family: gamma, a: 100, scale: 0.1}
      C3: {family: weibull_min, c: 12, scale: 10.4}
      C4: {family: gamma, a: 64, scale: 0.125}
      C5: {family: lognorm, s: 0.1, scale: 10}
      C6: {family: beta, a: 50, b: 50, scale: 20}
      C7: {family: norm, loc: 10, scale: 1}
      C8: {family: loguniform, a: 8.4, b: 11.8}
      C9: {family: uniform, loc: 8.3, scale: 3.4}
      RV: {family: beta, a: 20, b: 5}
  - name: high
    CoV: 10
    nodes:
      C1: {family: expon, scale: 2}
      C2: {family: gamma, a: 0.5, scale: 4}
      C3: {family: weibull_min, c: 0.8, scale: 2}
      C4: {family: gamma, a: 0.8, scale: 2.5}
      C5: {family: lognorm, s: 1}
      C6: {family: beta, a: 0.5, b: 2, scale: 10}
      C7: {family: norm, loc: 2, scale: 45}
      C8: {family: loguniform, a: 0.1, b: 10}
      C9: {family: uniform, loc: -68, scale: 140}
      RV: {family: beta, a: 20, b: 5}
