"""The top of the configuration. Corpora, features and classifiers are modelled in the files of their types."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveInt, StringConstraints

from phonascope.alterations.names import CONDITIONS
from phonascope.config.study import Names
from phonascope.errors import nearest
from phonascope.settings import Settings

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,59}$")]  # names become file names
Catalogue = dict[Name, dict[str, Any]]


def _known_conditions(names: list[str]) -> list[str]:
    for name in set(names) - set(CONDITIONS):
        raise ValueError(f"there is no condition {name!r}; {nearest(name, CONDITIONS)}")
    return [name for name in CONDITIONS if name in names]


class SystemEntry(Settings):
    features: Names = Field(min_length=1, description="Names from `features`.")
    optional_features: Names = Field([], description="More features, used where the recordings hold their band.")
    classifier: dict[str, Any] = Field(description="A classifier's name, or its `type` and settings.")
    conditions: Annotated[Names, AfterValidator(_known_conditions)] = Field(
        [], description=f"Simulated conditions to test the system under: any of {', '.join(CONDITIONS)}."
    )
    shared_band: bool = Field(
        False, description="With a `test` corpus of another band, hear only the band that both corpora hold."
    )
    folds_per_job: PositiveInt | None = Field(None, description="Overrides the top-level setting for this system.")


class TopLevel(Settings):
    run: Names = Field(
        min_length=1,
        description="The studies to run. Without it: those that your file names under `studies`, or else `demo`.",
    )
    corpora: Catalogue = Field(description="Where recordings come from.")
    features: Catalogue = Field(description="What is computed from a recording.")
    systems: Catalogue = Field(description="Features plus a classifier.")
    studies: Catalogue = Field(description="Systems compared on one corpus.")
    shard_size: PositiveInt | None = Field(
        None,
        description="The most recordings in one job. By default it is a sixth of a task's, from 400 to 2,000. "
        "Results do not depend on it.",
    )
    folds_per_job: PositiveInt = Field(5, description="Outer folds in one job. Results do not depend on it.")
    condition_sample: PositiveInt = Field(
        150, description="The most recordings of a task that are also tested under a system's `conditions`."
    )
