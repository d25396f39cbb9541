from pathlib import Path

from phonascope.workflow.scripting import job
from phonascope.metrics.summary import summarise
from phonascope.training.collect import collect
from phonascope.training.schemas import TABLES
from phonascope.workflow.resolution import resolve_system

with job(snakemake):
    inputs, folder = snakemake.input, Path(snakemake.output.record).parent
    systems = [
        resolve_system(
            name,
            settings["features"],
            settings["classifier"],
            band=inputs.bands[index],
            encoders=inputs.encoders,
            winner=inputs.winners[index : index + 1],
        )
        for index, (name, settings) in enumerate(snakemake.params.systems.items())
    ]
    collect(
        folder,
        snakemake.params.record,
        systems,
        tables={name: inputs[name] for name in TABLES},
        fits=inputs.fits,
        bands=inputs.bands,
        encoders=inputs.encoders,
    )
    summarise(folder)
