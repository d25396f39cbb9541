from pathlib import Path

from phonascope.workflow.scripting import job
from phonascope.audio.survey import survey

cache = Path(snakemake.input.cache, snakemake.wildcards.corpus)

with job(snakemake), snakemake.params.head_start.filling(cache) as fill:
    survey(snakemake.params.shard.sources, snakemake.output.inspection, on_usable=fill)
