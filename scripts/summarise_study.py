from pathlib import Path

from phonascope.evaluation.collect import collect
from phonascope.metrics.summary import summarise
from phonascope.report.page import write_report
from phonascope.workflow.running import running
from phonascope.workflow.settled import settled_system
from phonascope.workflow.stale import remove_other_models

with running(snakemake) as arguments:
    inputs, folder = snakemake.input, Path(snakemake.output.report).parent
    collect(
        folder,
        arguments["record"],
        [settled_system(system, **files) for system, files in arguments["systems"]],
        batches=list(dict.fromkeys(Path(file).parent for file in inputs.batches)),
        bands=inputs.bands,
        winners=inputs.winners,
        encoders=inputs.encoders,
    )
    remove_other_models(folder, arguments["models"])
    summarise(folder)
    write_report(folder)
