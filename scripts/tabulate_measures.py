from pathlib import Path

from phonascope.evaluation.measures import write_measures
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    write_measures(output=Path(snakemake.output[0]), **arguments, **snakemake.input)
