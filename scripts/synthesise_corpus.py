from phonascope.workflow.running import running

with running(snakemake) as arguments:
    arguments["corpus"].write_audio()
