"""Pretrained wav2vec 2.0, HuBERT and WavLM encoders."""
