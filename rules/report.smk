rule summarise_study:
    """Gather the folds, and derive every metric and the report from their predictions."""
    input:
        unpack(inputs_of(studies.summarise_study)),
    output:
        report=f"{paths.RESULTS}/report.html",
        metrics=f"{paths.RESULTS}/metrics.csv",
        predictions=f"{paths.RESULTS}/predictions.parquet",
        candidates=f"{paths.RESULTS}/candidates.parquet",
        record=f"{paths.RESULTS}/study.json",
    log:
        "logs/summarise_study/{study}.log",
    priority: 5
    conda:
        ENVIRONMENT
    threads: threads_of(studies.summarise_study)
    resources:
        **resources_of(studies.summarise_study),
    params:
        **params_of(studies.summarise_study),
    script:
        "../scripts/summarise_study.py"


rule tabulate_measures:
    """Write a feature's named numbers as a table."""
    input:
        unpack(inputs_of(studies.tabulate_measures)),
    output:
        f"{paths.RESULTS}/measures.csv",
    log:
        "logs/tabulate_measures/{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads_of(studies.tabulate_measures)
    resources:
        **resources_of(studies.tabulate_measures),
    params:
        **params_of(studies.tabulate_measures),
    script:
        "../scripts/tabulate_measures.py"
