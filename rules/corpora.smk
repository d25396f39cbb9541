rule synthesise_corpus:
    """Write the audio of a synthetic corpus."""
    input:
        unpack(inputs_of(corpora.synthesise_corpus)),
    output:
        touch(paths.SYNTHETIC),
    log:
        "logs/synthesise_corpus/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: threads_of(corpora.synthesise_corpus)
    resources:
        **resources_of(corpora.synthesise_corpus),
    params:
        **params_of(corpora.synthesise_corpus),
    script:
        "../scripts/synthesise_corpus.py"


rule select_cohort:
    """Decide which recordings a study uses, and deal its folds."""
    input:
        unpack(inputs_of(studies.select_cohort)),
    output:
        cohort=f"{paths.RESULTS}/cohort.parquet",
        folds=f"{paths.RESULTS}/folds.parquet",
        excluded=f"{paths.RESULTS}/excluded.csv",
    log:
        "logs/select_cohort/{study}.log",
    priority: 20
    conda:
        ENVIRONMENT
    threads: threads_of(studies.select_cohort)
    resources:
        **resources_of(studies.select_cohort),
    params:
        **params_of(studies.select_cohort),
    script:
        "../scripts/select_cohort.py"
