FINETUNED = one_of(studies.on_gpu("systems"))


rule train_folds:
    """Train and test a system on some of a group's outer folds."""
    input:
        unpack(inputs_of(studies.train_folds)),
    output:
        [f"{paths.FOLDS}/{name}" for name in paths.FOLD_FILES],
    log:
        "logs/train_folds/{study}/{system}/{group}/{first}-{last}.log",
    params:
        **params_of(studies.train_folds),
    threads: threads_of(studies.train_folds)
    resources:
        **resources_of(studies.train_folds),
    conda:
        ENVIRONMENT
    script:
        "../scripts/train_folds.py"


use rule train_folds as finetune_folds with:
    log:
        "logs/finetune_folds/{study}/{system}/{group}/{first}-{last}.log",
    wildcard_constraints:
        system=FINETUNED,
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
    params:
        **params_of(studies.refit_model),
    threads: threads_of(studies.refit_model)
    resources:
        **resources_of(studies.refit_model),
    conda:
        ENVIRONMENT
    script:
        "../scripts/refit_model.py"


use rule refit_model as finetune_model with:
    log:
        "logs/finetune_model/{study}/{model}.log",
    wildcard_constraints:
        model=f"(?:{FINETUNED})-[^/]+",
    resources:
        **resources_of(studies.refit_model),
        gpu=1,


ruleorder: finetune_model > refit_model
