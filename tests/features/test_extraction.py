import logging

import numpy as np
import pandas as pd
import pytest
import soundfile
from audio.sounds import voice

from phonascope.audio.survey import survey
from phonascope.corpora.base import Source
from phonascope.features import extraction
from phonascope.features.head_start import HeadStart
from phonascope.features.measure_table import read_measures
from phonascope.features.mfcc import Mfcc
from phonascope.features.voice_measures import VoiceMeasures
from phonascope.workflow.names import FeatureName
from phonascope.workflow.resolution import resolve_feature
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


def test_a_head_start_spares_the_second_decoding_and_changes_no_value(extract, tmp_path, monkeypatch):
    settings = Mfcc(type="mfcc", rate=8000).model_dump()
    feature = resolve_feature(settings, encoders=[], winner=[], band=[])
    alone = pd.read_parquet(extract(feature, cache="elsewhere"))
    sources = {name: Source(str(tmp_path / f"{name}.wav")) for name in ("clean", "missing", "clipped")}
    with HeadStart({"narrow": settings}).filling(tmp_path / "work/cache/own") as fill:
        survey(sources, tmp_path / "heard.parquet", on_usable=fill)
    monkeypatch.delattr(extraction, "decode")
    pd.testing.assert_frame_equal(pd.read_parquet(extract(feature)), alone, check_exact=True)


def test_features_that_a_study_no_longer_settles_for_itself_are_removed(tmp_path):
    kept = ["mfcc", "mfcc@copy1", "mfcc+ours+narrow", "mfcc+ours+narrow@copy1", "mfcc+not_run+narrow"]
    for name in (*kept, "mfcc+ours+wide", "mfcc+ours+wide@noise"):
        (tmp_path / "features/own" / name).mkdir(parents=True)
    tidy(tmp_path, Listing({}, {"ours": []}, [FeatureName("mfcc", "ours", "narrow")]))
    assert {folder.name for folder in (tmp_path / "features/own").iterdir()} == set(kept)
