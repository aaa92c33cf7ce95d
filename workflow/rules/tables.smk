# The tables of all drugs.


rule aggregate:
    input:
        stamp("aggregate", settings=CONFIG.summary),
        RESULTS.cohort.manifest,
        RESULTS.plan,
        for_each_drug(*DRUG_RESULTS),
    output:
        RESULTS.tables(),
    log:
        RESULTS.log("aggregate"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, cohorts=4),
        runtime=minutes(10),
    params:
        job("aggregate"),
    shell:
        "{params} {log:q}"


rule tables:
    input:
        rules.aggregate.output,
        rules.predictor.output,
        RESULTS.record("tables"),
