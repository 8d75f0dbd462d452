# A whole study in a minute: snakemake --cores 2 --configfile tests/tiny.yaml
# It shares no name with the paper's, and k = 40 suits only one of its sample sizes.
output: results/tiny
repeats: 10
sample_sizes: [30, 120]
k_values: [2, 5, 40, n-1, n]
replicates: 6
batch_size: 4
fresh_cases: 20000
boosted_data_sets: 2

networks:
  - name: few
    random: {count: 3, nodes: [4, 8]}
    search_replicates: 3
    search_repeats: 2
checks: {intervals: 2, prior: 1, em: 2}

network: "[rain][soil|rain][slope][flood|soil:slope]"
target: flood
discretize: {states: 3, initial_states: 6}

variants:
  - {name: tight, D: 0.05, into_target: 0.6, margins: plain}
  - {name: loose, D: 0.8, margins: plain}

margins:
  - name: plain
    nodes:
      rain: {family: gamma, a: 2, scale: 30}
      soil: {family: beta, a: 2, b: 3}
      slope: {family: lognorm, s: 0.5}
      flood: {family: norm}
