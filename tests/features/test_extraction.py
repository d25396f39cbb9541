import logging

import numpy as np
import pandas as pd
import pytest
import soundfile
from audio.sounds import voice

from phonascope.audio.survey import survey
from phonascope.corpora.base import Source
from phonascope.features import extraction
from phonascope.features.measure_table import read_measures
from phonascope.features.mfcc import Mfcc
from phonascope.features.voice_measures import VoiceMeasures
from phonascope.workflow.tidying import Listing, tidy


@pytest.fixture
def extract(tmp_path):
    """Of a clean recording and a clipped one."""
    sounds = {"clean": voice(), "clipped": voice(seed=1).clip(-0.25, 0.25)}
    for name, sound in sounds.items():
        soundfile.write(tmp_path / f"{name}.wav", sound, 48000)
    survey({name: Source(str(tmp_path / f"{name}.wav")) for name in sounds}, tmp_path / "heard.parquet")

    def extract(feature, *, name="features", cache="work/cache/own", **options):
        output = tmp_path / f"{name}.parquet"
        extraction.extract_shard(tmp_path / "heard.parquet", output, feature=feature, cache=tmp_path / cache, **options)
        return output

    return extract


def test_features_share_each_altered_sound_and_none_outlasts_the_run(extract, tmp_path, monkeypatch):
    narrow, wide = Mfcc(type="mfcc"), Mfcc(type="mfcc", coefficients=20)
    alone = pd.read_parquet(extract(wide, versions=["copy1"], cache="elsewhere"))
    extract(narrow, versions=["copy1"])
    monkeypatch.delattr(extraction, "altered")
    np.testing.assert_array_equal(
        *(np.stack(each["values"]) for each in (pd.read_parquet(extract(wide, versions=["copy1"])), alone))
    )
    assert list(tmp_path.glob("work/cache/own/sounds/*/*"))
    tidy(tmp_path / "work", Listing(shards={}, models={}))
    assert not (tmp_path / "work/cache/own/sounds").exists()


def test_a_rewritten_input_computes_nothing_but_a_forced_job_does(extract, tmp_path, caplog):
    band = tmp_path / "band.json"
    with caplog.at_level(logging.DEBUG, "phonascope"):
        for rewritten in True, True, False:
            if rewritten:
                band.write_text("{}")
            extract(Mfcc(type="mfcc"), other_inputs=[band])
    assert caplog.messages == ["computed 2, reused 0", "computed 0, reused 2", "computed 2, reused 0"]


def test_a_clipped_recording_has_no_shimmer_in_a_studys_table(extract, tmp_path):
    measures = read_measures(tmp_path / "heard.parquet", [extract(VoiceMeasures(type="voice_measures"))])
    assert np.isnan(measures["shimmer_percent"]).tolist() == [False, True] and np.isfinite(measures["f0_hz"]).all()
