# Downloads, and their import with the user's files into one cohort.

from twostep.data.sources import cohort_sources, import_megabytes, source_path
from twostep.layout import DOWNLOADS

# Not an input of the rule: a download's path pins its content, so nothing ever makes it out of date.
stamp("download", mirror=CONFIG.mirror)


rule download:
    output:
        DOWNLOADS / "{pin}" / "{file}",
    log:
        RESULTS.log("download/{pin}-{file}"),
    wildcard_constraints:
        pin=r"[0-9a-f]{12}",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=200,
        runtime=60,
    params:
        job("download"),
    shell:
        "{params} {log:q}"


rule import_cohort:
    input:
        stamp("import_cohort", files=CONFIG.cohort.files, settings=CONFIG.cohort, seed=CONFIG.seed),
        [source_path(name) for name in cohort_sources(CONFIG.cohort)],
    output:
        RESULTS.cohort.manifest,
    log:
        RESULTS.log("import_cohort"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: import_megabytes(CONFIG.cohort) * attempt,
        runtime=lambda wildcards, attempt: 20 * attempt,
    params:
        job("import_cohort"),
    shell:
        "{params} {log:q}"
