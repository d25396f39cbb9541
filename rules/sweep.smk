rule sweep_filters:
    """Try every setting with one rate and filter count on the development corpus."""
    input:
        unpack(inputs_of(studies.sweep_filters)),
    output:
        paths.SWEEP,
    log:
        "logs/sweep_filters/{study}/{system}/{filters}.log",
    conda:
        ENVIRONMENT
    threads: threads_of(studies.sweep_filters)
    resources:
        **resources_of(studies.sweep_filters),
    params:
        **params_of(studies.sweep_filters),
    script:
        "../scripts/sweep_filters.py"


rule choose_winner:
    """Pick a system's best setting."""
    input:
        unpack(inputs_of(studies.choose_winner)),
    output:
        paths.WINNER,
    log:
        "logs/choose_winner/{study}/{system}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads_of(studies.choose_winner)
    resources:
        **resources_of(studies.choose_winner),
    params:
        **params_of(studies.choose_winner),
    script:
        "../scripts/choose_winner.py"
