from pathlib import Path

from phonascope.evaluation.cohort import write_cohort
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    write_cohort(Path(snakemake.output.cohort).parent, **arguments, **snakemake.input)
