from pathlib import Path

from phonascope.evaluation.sweep import sweep_filters
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    inputs = snakemake.input
    sweep_filters(inputs.cohort, inputs.folds, inputs.inspections, Path(snakemake.output[0]), **arguments)
