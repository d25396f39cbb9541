import numpy as np


def find_bandwidth(density: np.ndarray, *, rate: int) -> float:
    return rate / 2
