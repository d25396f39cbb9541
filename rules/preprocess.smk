rule preprocess_recordings:
    """Decode and check a shard of recordings, and note what each holds. No copy of the audio is stored."""
    input:
        synthetic_audio=each(rules.synthesise_corpus.output.audio, if_synthetic),
        records=RECORDS_STAMP,
        cache=rules.open_cache.output.cache,
    output:
        inspection="work/recordings/{corpus}/{task}/{shard}.parquet",
    log:
        "logs/preprocess_recordings/{corpus}/{task}/{shard}.log",
    priority: 20
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(audio_needs),
        runtime=minutes(audio_needs),
    params:
        shard=shard_of,
        # The audio is no input, since a missing file is a row of excluded.csv and must not stop the run.
        audio=lambda wildcards: shard_of(wildcards).fingerprint,
        # Snakemake does not record an object, so another feature has no recording checked again.
        head_start=lambda wildcards: plan.head_start(wildcards.corpus, wildcards.task),
        code=fingerprint("audio.survey"),
    script:
        "../scripts/preprocess_recordings.py"
