# Each rule states its own memory and time. docs/clusters.md shows how to add an account and a partition.
executor: slurm
jobs: 100
retries: 2
latency-wait: 60

# A submission is a group of small jobs, which share this many cores.
cores: 4
groups:
  components: components
  first_step: first_step
  second_step: second_step
  ablations: ablations
group-components:
  components: 10
  first_step: 100
  second_step: 24
  ablations: 12
