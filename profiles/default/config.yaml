# The same command resumes a killed run.
rerun-incomplete: true
# The workflow holds its own lock on results/<name>, which a kill cannot leave behind.
nolock: true
# All jobs take one core, so solving for the best set of them would only cost time.
scheduler: greedy
# Otherwise it weighs all of the thousands of waiting jobs again whenever one ends.
scheduler-subsample: 32
