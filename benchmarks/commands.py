"""`screening`, `predict`, `--help` and the sweep, as users call them."""

import tempfile
from pathlib import Path

import pandas as pd
from harness import CURRENT, first_release, median_of, on_sheet, row, snakemake, timed


def measure(corpora: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        return [
            row("`phonascope --help`", median_of(5, "-m", "phonascope", "--help").seconds),
            *screening(corpora, Path(scratch)),
            *sweeps(corpora / "sheets/phrases.csv", Path(scratch)),
        ]


def screening(corpora: Path, scratch: Path) -> list[dict]:
    """The study, a corrected label, and `predict`. The baseline is version 0.1.0, whose `fusion` did far less."""
    sheet, files = corpora / "sheets/phrases.csv", sorted(corpora.glob("svd/phrase/*"))
    table, own = pd.read_csv(sheet), scratch / "sheet.csv"
    table["path"] = [(sheet.parent / path).absolute() for path in table.path]
    table.to_csv(own, index=False)
    config, sides = (
        on_sheet(own, "screening"),
        {scratch / "now": CURRENT, scratch / "then": first_release(scratch / "0.1.0")},
    )
    command = ["-m", "phonascope", "predict", "results/screening/models/fusion-all", "--output", "out.csv"]
    studies, ones, alls = [], [], []
    for folder, checkout in sides.items():
        studies.append(snakemake(folder, config, checkout=checkout).seconds)
        ones.append(median_of(5, *command, files[0], folder=folder, checkout=checkout).seconds)
        alls.append(timed(*command, files[0].parent, folder=folder, checkout=checkout).seconds)
    table.loc[0, "label"] = "healthy" if table.label[0] != "healthy" else "disordered"
    table.to_csv(own, index=False)
    corrected = snakemake(scratch / "now", config).seconds
    rate = f"against 0.1.0; {len(files) / alls[0]:.0f} recordings a second"
    return [
        row("`screening` from nothing", *studies, "against 0.1.0"),
        row("The same after one label is corrected", corrected, studies[0], "against the run from nothing"),
        row("`predict` with `fusion`, one file", *ones, "against 0.1.0"),
        row(f"`predict` with `fusion`, {len(files)} sentences", *alls, rate),
    ]


def sweeps(sheet: Path, folder: Path) -> list[dict]:
    """One job's memory for 1 setting and for 15, with half of the speakers as the development corpus."""
    table = pd.read_csv(sheet).assign(path=lambda table: [(sheet.parent / path).absolute() for path in table.path])
    for half in (0, 1):
        table[table.speaker % 2 == half].to_csv(folder / f"half{half}.csv", index=False)
    rows = []
    for name, grid in {"1 setting": {"coefficients": [30], "gaussians": [32]}, "15 settings": {}}.items():
        config = on_sheet(folder / "half1.csv", "wideband_sweep", systems=["gmm_48k"], sweep={"filters": [120], **grid})
        config["corpora"]["avfad"] = {"format": "sheet", "path": str(folder / "half0.csv")}
        snakemake(folder / "sweep", config, "--until", "check_band")
        run = snakemake(folder / "sweep", config, "--until", "sweep_filters")
        rows.append(row(f"A sweep job at 48 kHz, {name}", run.seconds, note=f"peak {run.peak_gb:.2f} GB"))
    return rows
