"""Evidence of earlier voice surgery or therapy in SVD's free text. The rule is model-labelled: see docs/corpora.md."""

import re

# Diagnoses that are themselves operations on the larynx.
OPERATIONS = frozenset({"Chordektomie", "Frontolaterale Teilresektion"})

AFTER = r"(?:zusta?nd n(?:ach|\.)|zusand nach|nach)"
# Illnesses, and operations elsewhere in the body, that caused the disorder instead of treating it.
CAUSE = re.compile(
    rf"{AFTER} (?:\w+ ){{0,3}}?"
    r"(?:strum|schilddrüse|herz|lungen|vagus|tonsillen|infekt|laryngitis|intubation|apoplex|parese|luxation|aphonie)"
    r"[\w-]*(?: op\b)?"
)
TREATMENT = re.compile(
    r"zustand (?:danach|n(?:ach|\.) [\w-]+)"
    r"|\b(?:nach|unter|laufender|abgeschlossene|abschluß der) (?:[\w.]+ ){0,2}?"
    r"(?:op|pe|botox|injektion|\w*(?:therapie|abtragung|ch?ordektomie|cordektomie|resektion|glottiserweiterung))\b"
    r"|\bpost[- ]?op\w*|\blaserbehandelt|\baustherapiert\w*|\bverlaufsbehandlung|\bz\.z\. log\. therapie"
    r"|\bletzte (?:botox|injektion)|\bkein botox"
)


def find_treatment(text: str) -> str | None:
    """The words of a `Diagnose` cell that show surgery or therapy before the recording, in lower case."""
    match = TREATMENT.search(CAUSE.sub(";", " ".join(text.lower().split())))
    return match[0] if match else None
