# A small simulated cohort with planted biomarkers. It needs no download; docs/data.md says what is planted.
name: demo
seed: 1
folds_per_job: 10
cohort:
  source: simulated
  simulation: {samples: 300, genes: 500, drugs: 8}
