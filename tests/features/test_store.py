import numpy as np
import pandas as pd
import pytest

from phonascope.errors import PhonascopeError
from phonascope.features import store


def row(index):
    random = np.random.default_rng(index)
    shapes = {"layer_10": 3, "layer_2": 3, "number": (), "frames": (2 + index, 4)}
    return {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}


def test_every_kind_of_column_comes_back_in_the_order_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "VALUES_PER_GROUP", 50)
    shards = {tmp_path / "a.parquet": range(5), tmp_path / "b.parquet": range(5, 9), tmp_path / "empty.parquet": []}
    for path, indices in shards.items():
        store.write_features(path, ((f"r{i}", f"c{i}", row(i)) for i in indices))

    columns = store.read_features(shards, ["c7", "c0", "c3"])

    assert list(columns) == ["frames", "layer_2", "layer_10", "number"]
    for name, values in columns.items():
        for found, index in zip(values, (7, 0, 3), strict=True):
            np.testing.assert_array_equal(found, row(index)[name])
    one_layer = pd.read_parquet(tmp_path / "b.parquet", columns=["recording", "layer_2"]).set_index("recording")
    np.testing.assert_array_equal(one_layer.layer_2["r6"], row(6)["layer_2"])
    with pytest.raises(PhonascopeError, match="no stored features"):
        store.read_features(shards, ["c9"])


def test_a_width_that_changes_is_refused(tmp_path):
    with pytest.raises(PhonascopeError, match="same width"):
        store.write_features(tmp_path / "a.parquet", [(str(n), str(n), {"v": np.zeros(n)}) for n in (2, 3)])
    assert not list(tmp_path.iterdir())
