from pathlib import Path

from phonascope.evaluation.dataset import read_members
from phonascope.evaluation.training import train_folds
from phonascope.workflow.running import running
from phonascope.workflow.settled import settled_system

with running(snakemake) as arguments:
    inputs = snakemake.input
    system = settled_system(arguments.pop("system"), band=inputs.band, encoders=inputs.encoders, winner=inputs.winner)
    members = read_members(inputs.cohort, inputs.folds, group=arguments["group"], classes=arguments["classes"])
    train_folds(system, members, folder=Path(snakemake.output[0]).parent, **arguments)
