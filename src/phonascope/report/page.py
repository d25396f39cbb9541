"""`report.html`: one file that works offline, with its figures and tables beside it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import yaml

from phonascope.files import atomic
from phonascope.metrics.stored import RECOMMENDED
from phonascope.report import references
from phonascope.report.findings import findings
from phonascope.report.html import rendered
from phonascope.report.methods import methods
from phonascope.report.pdf_fonts import small_fonts
from phonascope.report.plot import Panel, Plate, house_style
from phonascope.report.rating_findings import rating_findings
from phonascope.report.section import Sources
from phonascope.report.sections import (
    classes,
    cohort,
    detection,
    errors,
    measures,
    ratings,
    robustness,
    scores,
    spectra,
    sweep,
)
from phonascope.report.table import Table
from phonascope.report.wording import SYNTHETIC

SECTIONS = [
    cohort.section,
    scores.section,
    scores.confounds,
    robustness.section,
    classes.section,
    detection.section,
    errors.section,
    measures.by_class,
    measures.drivers,
    spectra.section,
    sweep.section,
]
RATING_SECTIONS = [ratings.recordings, ratings.section, measures.drivers]


def write_report(folder: Path) -> None:
    """Write `report.html`, and its files in `figures/` and `tables/`, in a folder that `summarise` has been through."""
    sources = Sources(folder)
    with house_style():
        sections = [
            section for build in (SECTIONS if sources.classes else RATING_SECTIONS) if (section := build(sources)).parts
        ]
    parts = [part for section in sections for part in section.parts]
    panels = [panel for part in parts if isinstance(part, Plate) for panel in part.panels]
    name_files(panels)
    name_files([part for part in parts if isinstance(part, Table)])
    paragraph = methods(sources)
    page = rendered(
        "page.html",
        sources=sources,
        study=sources.study,
        synthetic=SYNTHETIC,
        recommended=RECOMMENDED,
        findings=findings(sources)
        if sources.classes
        else {sources.heading(group): rating_findings(sources, group) for group in sources.groups},
        sections=sections,
        methods=references.as_text(paragraph),
        cited=references.cited(paragraph),
        config=yaml.safe_dump(sources.study["config"], sort_keys=False, allow_unicode=True, default_flow_style=None),
    )
    (folder / "methods.tex").write_text(references.as_latex(paragraph), encoding="utf-8")
    (folder / "references.bib").write_text(references.as_bibtex(paragraph), encoding="utf-8")
    for name in "figures", "tables":
        (folder / name).mkdir(exist_ok=True)
    for panel in panels:
        (folder / "figures" / f"{panel.name}.svg").write_bytes(panel.svg)
    with house_style(), small_fonts(panel.figure for panel in panels):
        for panel in panels:
            (folder / "figures" / f"{panel.name}.pdf").write_bytes(panel.pdf)
    for part in parts:
        if isinstance(part, Table):
            part.write(folder / "tables", synthetic=sources.study["synthetic"])
    with atomic(folder / "report.html") as scratch:
        scratch.write_text(page, encoding="utf-8")


def name_files(panels: Sequence[Panel | Table]) -> None:
    """Reduce each name to what any file system and LaTeX accept, keeping the names distinct."""
    taken: set[str] = set()
    for panel in panels:
        plain = unicodedata.normalize("NFKD", panel.name).encode("ascii", "ignore").decode()
        stem = panel.name = re.sub(r"[^a-z0-9_]+", "-", plain.lower())[:80].strip("-")
        while panel.name in taken:
            panel.name = f"{stem}-{len(taken)}" if panel.name == stem else f"{panel.name}-2"
        taken.add(panel.name)
