from pathlib import Path

from phonascope.evaluation.band import check_band
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    check_band(snakemake.input.cohort, Path(snakemake.output[0]), **arguments)
