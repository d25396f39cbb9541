"""Where the voice lies in a recording, between the pauses, room noise and clicks around it.

Only the level over time is used, never pitch, so an aphonic voice is found as a healthy one is.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

STEP_SECONDS = 0.005
CLICK_STEPS = 10  # a sound of no more steps than this is a click
LEAST_SOUNDING_STEPS = 21  # features need a tenth of a second
LASTING_STEPS = 20  # on each side of a step: the loudest and the quietest level must last this long
VOICE_RANGE_DB = 25  # below the loudest lasting level
LEAST_RANGE_DB = 12  # the same in a noisy room
ABOVE_NOISE_DB = 5
PAUSE_STEPS = 40  # a longer pause parts two utterances, and is shortened to this
SHORTEST_UTTERANCE_STEPS = 40  # a shorter one before or after the voice is a knock, a breath or a cough
ONSET_PEAK = 2.5  # times the threshold's amplitude


def isolate_voice(samples: np.ndarray, rate: int) -> np.ndarray:
    """The voice from its onset to its end, with long pauses shortened."""
    return np.concatenate([samples[stretch] for stretch in find_voice(samples, rate)])


def find_voice(samples: np.ndarray, rate: int) -> list[slice]:
    """The stretches that hold the voice, with short pauses inside them. The whole signal if none stands out."""
    step, whole = round(STEP_SECONDS * rate), [slice(0, len(samples))]
    if len(samples) < step * (2 * LASTING_STEPS + 1):
        return whole
    # The variance of so short a step leaves out an offset, and most rumble.
    steps = samples[: len(samples) // step * step].reshape(-1, step)
    centred = steps - np.einsum("ij->i", steps)[:, None] / step
    power = np.einsum("ij,ij->i", centred, centred) / step
    power = np.convolve(power, np.ones(3) / 3, "same")  # over a whole pitch period
    threshold = _threshold(power)
    sounding = np.flatnonzero(_running_median(np.pad(power, CLICK_STEPS), CLICK_STEPS) > threshold)
    if len(sounding) < LEAST_SOUNDING_STEPS:
        return whole
    utterances = np.split(sounding, np.flatnonzero(np.diff(sounding) > PAUSE_STEPS) + 1)
    shortest = min(SHORTEST_UTTERANCE_STEPS, max(map(len, utterances)))
    first, last = np.flatnonzero([len(steps) >= shortest for steps in utterances])[[0, -1]]
    starts = [(steps[0] - PAUSE_STEPS // 2) * step for steps in utterances[first : last + 1]]
    stops = [(steps[-1] + 1 + PAUSE_STEPS // 2) * step for steps in utterances[first : last + 1]]
    start, stop = utterances[first][0] * step, (utterances[last][-1] + 1) * step
    limits = step, ONSET_PEAK * np.sqrt(threshold), samples[start:stop].mean()
    starts[0] = _onset(samples, start, *limits)
    stops[-1] = len(samples) - _onset(samples[::-1], len(samples) - stop, *limits)
    stretches = list(map(slice, map(int, starts), map(int, stops)))
    return stretches if sum(stops) - sum(starts) >= LEAST_SOUNDING_STEPS * step else whole


def _threshold(power: np.ndarray) -> float:
    lasting = _running_median(power, LASTING_STEPS)
    loud, noise = lasting.max(), lasting.min()
    lowest, highest = (loud * 10 ** (-decibels / 10) for decibels in (VOICE_RANGE_DB, LEAST_RANGE_DB))
    return float(np.clip(noise * 10 ** (ABOVE_NOISE_DB / 10), lowest, highest))


def _running_median(values: np.ndarray, reach: int) -> np.ndarray:
    """Shorter than `values` by `reach` at each end."""
    return np.partition(sliding_window_view(values, 2 * reach + 1), reach)[:, reach]


def _onset(samples: np.ndarray, near: int, step: int, amplitude: float, offset: float) -> int:
    """The first loud sample about `near`. Steps fall elsewhere when a pause is added, but that sample stays."""
    first = max(near - 2 * step, 0)
    loud = np.flatnonzero(np.abs(samples[first : near + 6 * step] - offset) >= amplitude)
    return first + int(loud[0]) if len(loud) else near
