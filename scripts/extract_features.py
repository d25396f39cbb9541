from pathlib import Path

from phonascope.features.extraction import extract_shard
from phonascope.workflow.running import running
from phonascope.workflow.settled import settled

with running(snakemake) as arguments:
    inputs = snakemake.input
    feature = settled(arguments.pop("feature"), "feature", encoders=inputs.encoders, winner=inputs.winner)
    extract_shard(inputs.inspection, Path(snakemake.output[0]), feature=feature, **arguments)
