rule fetch_encoder:
    """Download a pretrained model once, so that compute nodes need no network."""
    input:
        unpack(inputs_of(corpora.fetch_encoder)),
    output:
        paths.ENCODER,
    log:
        "logs/fetch_encoder/{encoder}.log",
    params:
        **params_of(corpora.fetch_encoder),
    localrule: True
    priority: 30
    threads: threads_of(corpora.fetch_encoder)
    resources:
        **resources_of(corpora.fetch_encoder),
    conda:
        ENVIRONMENT
    script:
        "../scripts/fetch_encoder.py"


rule extract_features:
    """Compute one feature for a shard of recordings."""
    input:
        unpack(inputs_of(corpora.extract_features)),
    output:
        paths.FEATURES,
    log:
        "logs/extract_features/{corpus}/{feature}/{task}/{shard}.log",
    params:
        **params_of(corpora.extract_features),
    priority: 10
    threads: threads_of(corpora.extract_features)
    resources:
        **resources_of(corpora.extract_features),
    conda:
        ENVIRONMENT
    script:
        "../scripts/extract_features.py"


use rule extract_features as encode_recordings with:
    log:
        "logs/encode_recordings/{corpus}/{feature}/{task}/{shard}.log",
    wildcard_constraints:
        feature=one_of(studies.on_gpu("features")),
    resources:
        **resources_of(corpora.extract_features),
        gpu=1,


ruleorder: encode_recordings > extract_features
