from pathlib import Path

from phonascope.workflow.pins import pin_encoder
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    pin_encoder(Path(snakemake.output[0]), **arguments)
