rule train_folds:
    """Train and test a system on some of a group's outer folds."""
    input:
        unpack(inputs_of(studies.train_folds)),
    output:
        [f"{paths.FOLDS}/{name}" for name in paths.FOLD_FILES],
    log:
        "logs/train_folds/{study}/{system}/{group}/{first}-{last}.log",
    conda:
        ENVIRONMENT
    threads: threads_of(studies.train_folds)
    resources:
        **resources_of(studies.train_folds),
    params:
        **params_of(studies.train_folds),
    script:
        "../scripts/train_folds.py"


use rule train_folds as finetune_folds with:
    log:
        "logs/finetune_folds/{study}/{system}/{group}/{first}-{last}.log",
    wildcard_constraints:
        system=one_of(studies.gpu_systems()),
    resources:
        **resources_of(studies.train_folds),
        gpu=1,


ruleorder: finetune_folds > train_folds


rule refit_model:
    """Fit a system on all of a group's recordings, for `phonascope predict`."""
    input:
        unpack(inputs_of(studies.refit_model)),
    output:
        directory(paths.MODEL),
    log:
        "logs/refit_model/{study}/{model}.log",
    conda:
        ENVIRONMENT
    threads: threads_of(studies.refit_model)
    resources:
        **resources_of(studies.refit_model),
    params:
        **params_of(studies.refit_model),
    script:
        "../scripts/refit_model.py"


use rule refit_model as finetune_model with:
    log:
        "logs/finetune_model/{study}/{model}.log",
    wildcard_constraints:
        model=studies.gpu_models(),
    resources:
        **resources_of(studies.refit_model),
        gpu=1,


ruleorder: finetune_model > refit_model
