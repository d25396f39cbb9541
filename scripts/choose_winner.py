from pathlib import Path

from phonascope.evaluation.winners import choose_winner
from phonascope.workflow.running import running

with running(snakemake) as arguments:
    choose_winner(output=Path(snakemake.output[0]), **arguments, **snakemake.input)
