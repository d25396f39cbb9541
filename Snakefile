# phonascope: from voice recordings to classifiers and a report. The studies are in config.yaml.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/corpora.smk"
include: "rules/preprocess.smk"
include: "rules/cohort.smk"
include: "rules/sweep.smk"
include: "rules/features.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/report.smk"


with plain_errors():
    plan.check()
host.watch(expand(rules.publish_results.output.manifest, study=plan.studies))


rule all:
    default_target: True
    input:
        reports=expand(rules.publish_results.output.report, study=plan.studies),
        manifests=expand(rules.publish_results.output.manifest, study=plan.studies),
        tidied=rules.tidy_work.output.stamp,
        cache=rules.open_cache.output.cache,
        records=RECORDS_STAMP,


onstart:
    host.hold_jobs_to_this_machine()
    host.follow_slurm_jobs()


onsuccess:
    host.end_promptly()
