"""Names that the result files and their readers share."""

DISORDERED = "disordered"  # detection's second class
AVERAGE = "average over groups"
AGE_ONLY, AGE_SEX_ONLY, DATE_ONLY = "age_only", "age_sex_only", "date_only"
BACKGROUND_ONLY = "background_only"


def main_measure(classes: list[str], control: str | None) -> tuple[str, str]:
    """The problem and metric by which a study's systems are ranked."""
    if len(classes) > 2:
        return "overall", "balanced_accuracy"
    return "overall" if control is None else "detection", "auc"
