rule inspect_recordings:
    """Decode and check a shard of recordings. Each feature preprocesses from the original file."""
    input:
        unpack(inputs_of(corpora.inspect_recordings)),
    output:
        paths.INSPECTION,
    log:
        "logs/inspect_recordings/{corpus}/{task}/{shard}.log",
    params:
        **params_of(corpora.inspect_recordings),
    priority: 20
    threads: threads_of(corpora.inspect_recordings)
    resources:
        **resources_of(corpora.inspect_recordings),
    conda:
        ENVIRONMENT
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
    params:
        **params_of(studies.check_band),
    localrule: True
    priority: 20
    threads: threads_of(studies.check_band)
    resources:
        **resources_of(studies.check_band),
    conda:
        ENVIRONMENT
    script:
        "../scripts/check_band.py"
