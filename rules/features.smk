rule fetch_encoder:
    """Download a pretrained model once, so that compute nodes need no network."""
    input:
        unpack(inputs_of(corpora.fetch_encoder)),
    output:
        paths.ENCODER,
    log:
        "logs/fetch_encoder/{encoder}.log",
    priority: 30
    localrule: True
    conda:
        ENVIRONMENT
    threads: threads_of(corpora.fetch_encoder)
    resources:
        **resources_of(corpora.fetch_encoder),
    params:
        **params_of(corpora.fetch_encoder),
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
    priority: 10
    conda:
        ENVIRONMENT
    threads: threads_of(corpora.extract_features)
    resources:
        **resources_of(corpora.extract_features),
    params:
        **params_of(corpora.extract_features),
    script:
        "../scripts/extract_features.py"


use rule extract_features as encode_recordings with:
    log:
        "logs/encode_recordings/{corpus}/{feature}/{task}/{shard}.log",
    wildcard_constraints:
        feature=one_of(studies.gpu_features()),
    resources:
        **resources_of(corpora.extract_features),
        gpu=1,


ruleorder: encode_recordings > extract_features
