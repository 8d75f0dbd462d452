# The study at many times its size, for a cluster.
output: results/large
replicates: 10000
batch_size: 500
fresh_cases: 1000000

networks:
  - name: random
    random: {count: 300}
    sample_sizes: [50, 200, 1000, 5000]
    replicates: 300

checks: {intervals: 5000, prior: 100, em: 5000}
