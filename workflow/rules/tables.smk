# The tables of all drugs, and the record of what they were made from.

from twostep.data.sources import SOURCES, cohort_sources
from twostep.provenance import versions


rule aggregate:
    input:
        stamp("aggregate", settings=CONFIG.summary),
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
        mem_mb=memory(1500, cohorts=1),
        runtime=minutes(10),
    params:
        job("aggregate"),
    shell:
        "{params} {log:q}"


rule record:
    input:
        stamp(
            "record",
            files=CONFIG.cohort.files,
            config=CONFIG,
            installed=versions(),
            downloads={SOURCES[name].url: SOURCES[name].checksum for name in cohort_sources(CONFIG.cohort)},
        ),
        RESULTS.cohort.manifest,
    output:
        RESULTS.record,
    log:
        RESULTS.log("record"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=200,
        runtime=1,
    params:
        job("record"),
    shell:
        "{params} {log:q}"


rule tables:
    input:
        rules.aggregate.output,
        rules.predictor.output,
        RESULTS.record,
