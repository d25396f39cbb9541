rule train_folds:
    """Train and test a system on some of a group's outer folds."""
    input:
        cohort=rules.select_cohort.output.cohort,
        folds=rules.select_cohort.output.folds,
        band=rules.check_band.output.band,
        features=each(rules.extract_features.output.features, system_features, study_shards),
        copies=each(rules.extract_features.output.features, altered_copies, study_shards),
        conditions=each(rules.extract_features.output.features, under_conditions, study_shards),
        encoders=each(rules.fetch_encoder.output.pin, system_encoders),
        winner=each(rules.choose_winner.output.winner, if_swept),
    output:
        predictions="work/studies/{study}/folds/{system}/{group}/{first}-{last}/predictions.parquet",
        inner_scores="work/studies/{study}/folds/{system}/{group}/{first}-{last}/inner_scores.parquet",
        candidates="work/studies/{study}/folds/{system}/{group}/{first}-{last}/candidates.parquet",
        conditions="work/studies/{study}/folds/{system}/{group}/{first}-{last}/conditions.parquet",
        variants="work/studies/{study}/folds/{system}/{group}/{first}-{last}/variants.parquet",
        fits="work/studies/{study}/folds/{system}/{group}/{first}-{last}/fits.json",
    log:
        "logs/train_folds/{study}/{system}/{group}/{first}-{last}.log",
    # Before the final models, which can then run beside the summary and the report.
    priority: 8
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(training_needs),
        runtime=minutes(training_needs),
    params:
        features=system_setting("features"),
        classifier=system_setting("classifier"),
        conditions=lambda wildcards: plan.conditions(wildcards.study, wildcards.system),
        explain=study_setting("explain"),
        group=batch_group,
        folds=batch_folds,
        classes=study_classes,
        sensitivity=lambda wildcards: plan.sensitivity(wildcards.study),
        seed=study_setting("seed"),
        code=with_classifier_code("training.cross_validation"),
    script:
        "../scripts/train_folds.py"


use rule train_folds as finetune_folds with:
    log:
        "logs/finetune_folds/{study}/{system}/{group}/{first}-{last}.log",
    wildcard_constraints:
        system=one_of(plan.gpu_systems()),
    threads: host.threads(finetuning_needs)
    resources:
        mem_mb=memory(finetuning_needs),
        runtime=minutes(finetuning_needs),
        gpu=1,


ruleorder: finetune_folds > train_folds


rule refit_model:
    """Fit a system on all of a group's recordings, for `phonascope predict`."""
    input:
        cohort=rules.select_cohort.output.cohort,
        folds=rules.select_cohort.output.folds,
        band=each(rules.check_band.output.band, model_system),
        features=each(rules.extract_features.output.features, model_system, system_features, study_shards),
        copies=each(rules.extract_features.output.features, model_system, altered_copies, study_shards),
        encoders=each(rules.fetch_encoder.output.pin, model_system, system_encoders),
        winner=each(rules.choose_winner.output.winner, model_system, if_swept),
        measures=each(rules.extract_features.output.features, if_measured, study_shards),
        predictions=each(rules.train_folds.output.predictions, model_system, fold_batches),
    output:
        description="work/results/{study}/models/{model}/model.json",
        arrays="work/results/{study}/models/{model}/arrays.safetensors",
    log:
        "logs/refit_model/{study}/{model}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(training_needs),
        runtime=minutes(training_needs),
    params:
        system=lambda wildcards: system_of(wildcards).name,
        features=system_setting("features"),
        classifier=system_setting("classifier"),
        card=lambda wildcards: model_card(plan, wildcards.study, wildcards.model),
        leave_out_tested=lambda wildcards: bool(plan.study(wildcards.study).test or plan.roster(wildcards.study).roles),
        seed=study_setting("seed"),
        code=with_classifier_code("training.refit"),
    script:
        "../scripts/refit_model.py"


use rule refit_model as finetune_model with:
    log:
        "logs/finetune_model/{study}/{model}.log",
    wildcard_constraints:
        model=models_of(plan.gpu_systems(), among=plan.config.top.systems),
    threads: host.threads(finetuning_needs)
    resources:
        mem_mb=memory(finetuning_needs),
        runtime=minutes(finetuning_needs),
        gpu=1,


ruleorder: finetune_model > refit_model
