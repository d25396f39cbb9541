from pathlib import Path

from phonascope.audio.survey import survey
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    survey(output=Path(snakemake.output[0]), **arguments)
