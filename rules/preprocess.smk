rule inspect_recordings:
    """Decode and check a shard of recordings. Each feature preprocesses from the original file."""
    input:
        unpack(inputs_of(corpora.inspect_recordings)),
    output:
        paths.INSPECTION,
    log:
        "logs/inspect_recordings/{corpus}/{task}/{shard}.log",
    priority: 20
    conda:
        ENVIRONMENT
    threads: threads_of(corpora.inspect_recordings)
    resources:
        **resources_of(corpora.inspect_recordings),
    params:
        **params_of(corpora.inspect_recordings),
    script:
        "../scripts/inspect_recordings.py"


rule check_band:
    """Refuse a system whose band the recordings lack, or hold only in one class."""
    input:
        unpack(inputs_of(studies.check_band)),
    output:
        paths.BAND,
    log:
        "logs/check_band/{study}/{system}.log",
    priority: 20
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads_of(studies.check_band)
    resources:
        **resources_of(studies.check_band),
    params:
        **params_of(studies.check_band),
    script:
        "../scripts/check_band.py"
