# Snakemake reads this profile by itself, on a cluster too.
rerun-incomplete: true
scheduler: greedy
quiet: [host]
