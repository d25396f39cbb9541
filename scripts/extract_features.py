from pathlib import Path

from phonascope.workflow.scripting import job
from phonascope.features.extraction import extract_shard
from phonascope.workflow.resolution import resolve_feature

with job(snakemake):
    inputs = snakemake.input
    extract_shard(
        inputs.inspection,
        Path(snakemake.output.features),
        feature=resolve_feature(
            snakemake.params.feature, encoders=inputs.encoder, winner=inputs.winner, band=inputs.band
        ),
        cache=Path(inputs.cache, snakemake.wildcards.corpus),
        versions=snakemake.params.versions,
        other_inputs=[*inputs.encoder, *inputs.winner, *inputs.band],
        only=snakemake.params.only,
    )
