"""A finished study's features as a table, for analyses of your own."""

from pathlib import Path

import pandas as pd

from phonascope.errors import PhonascopeError, nearest
from phonascope.features.base import Feature, numbered
from phonascope.features.store import read_features
from phonascope.plugins import shipped_types
from phonascope.tables import read_json
from phonascope.workflow.names import FeatureName

LABELS = ["speaker", "label", "group", "sex", "age"]


def study_features(results: str | Path, feature: str) -> pd.DataFrame:
    """A row for each recording of the study in the folder `results`, such as `results/demo`, indexed by its id.

    The first columns are `speaker`, `label`, `group`, `sex` and `age`, and the others are the feature's numbers. A
    feature of frames is one column of arrays. They are read from the `work/` that lies beside `results/`.
    """
    folder = Path(results).absolute()
    if not (folder / "study.json").is_file():
        raise PhonascopeError(f"{str(results)!r} holds no study's results; name a folder such as results/demo")
    study = read_json(folder / "study.json")
    users = {name: system for system, parts in study["config"]["systems"].items() for name in parts["features"]}
    known = [*users, *filter(None, [study["config"]["study"]["measures"]])]
    if feature not in known:
        raise PhonascopeError(f"the study has no feature {feature!r}; {nearest(feature, known)}")
    files, settles_features = [], study["test_corpus"] or study["config"]["study"]["sweep"]
    for corpus in filter(None, [study["corpus"], study["test_corpus"]]):
        stored = folder.parents[1] / "work/features" / corpus
        particular = stored / str(FeatureName(feature, study["study"], users.get(feature, "")))
        shards = particular if settles_features and particular.is_dir() else stored / feature
        files += sorted(shards.glob("*/*.parquet"))
    cohort = pd.read_parquet(folder / "cohort.parquet").set_index("recording")
    settings = study["config"]["systems"][users[feature]]["features"][feature] if feature in users else {}
    kind = shipped_types(Feature).get(settings.get("type", ""))
    parts = [cohort[LABELS]]
    for column, values in read_features(files, list(cohort.content)).items():
        if values.ndim == 1:
            parts.append(pd.DataFrame({column: values}, cohort.index))
        else:
            width = values.shape[1]
            names = kind(**settings).element_names(column, width) if kind else numbered(column, width)
            parts.append(pd.DataFrame(values, cohort.index, names))
    return pd.concat(parts, axis=1)
