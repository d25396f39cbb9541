from pathlib import Path

from phonascope.evaluation.dataset import read_members
from phonascope.models.refit import refit
from phonascope.workflow.running import running
from phonascope.workflow.settled import settled_system

with running(snakemake) as arguments:
    inputs = snakemake.input
    system = settled_system(arguments.pop("system"), band=inputs.band, encoders=inputs.encoders, winner=inputs.winner)
    members = read_members(inputs.cohort, inputs.folds, group=arguments.pop("group"), classes=arguments.pop("classes"))
    refit(
        system, members, folder=Path(snakemake.output[0]), predictions=inputs.predictions, band=inputs.band, **arguments
    )
