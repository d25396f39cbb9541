"""Class scores from a fine-tuned encoder's tensors."""

from collections.abc import Iterable

import numpy as np

from phonascope.encoders.architecture import Config
from phonascope.encoders.layers import Weights
from phonascope.encoders.network import Network, best_device
from phonascope.encoders.pooling import layer_moments


def logits(config: Config, weights: Weights, signals: Iterable[np.ndarray]) -> np.ndarray:
    """Shape (signals, classes), from whole signals in float32. No row depends on another."""
    weight, bias = (weights[f"head.{name}"].cpu().double().numpy() for name in ("weight", "bias"))
    pooled = layer_moments(Network(config, weights, best_device()), signals, [config["num_hidden_layers"]])
    return np.reshape([moments.mean for moments in pooled], (-1, weight.shape[1])) @ weight.T + bias
