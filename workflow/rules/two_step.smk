"""The two-step study: folds, principal components, first step, second step and ablations."""


checkpoint plan:
    input:
        stamp("plan", settings=CONFIG.folds, drugs=CONFIG.drugs, seed=CONFIG.seed),
        RESULTS.cohort.manifest,
    output:
        plan=RESULTS.plan,
    log:
        RESULTS.log("plan"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        job("plan"),
    shell:
        "{params} {log:q}"


rule components:
    input:
        stamp("components", count=CONFIG.first_step.components),
        RESULTS.cohort.profiles,
        RESULTS.partition,
    output:
        RESULTS.components("{fold}"),
    log:
        RESULTS.log("components/fold-{fold}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(400, cohorts=4),
        runtime=minutes(5),
    params:
        job("components"),
    shell:
        "{params} {log:q}"
