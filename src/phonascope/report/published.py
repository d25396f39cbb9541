"""The papers' own figures, for the shipped systems that reproduce them."""

from typing import NamedTuple

from phonascope.report.measures import Measure

HIERARCHICAL = "Tirronen, Kadiri and Alku (2023)"
WIDEBAND = "Martínez, Ribas and Lleida"


class Published(NamedTuple):
    percent: float  # balanced accuracy
    sd: float
    layer: int | None = None

    @property
    def measure(self) -> Measure:
        return Measure(round(self.percent / 100, 4), sd=round(self.sd / 100, 4))


# Its Tables 1 and 2, by problem and group. They come from non-nested selection.
ACCURACY = {
    ("detection", "male"): {
        "mfcc_hier": Published(72.01, 7.75),
        "glottal_hier": Published(74.48, 5.85),
        "wav2vec2_base_hier": Published(70.92, 6.81, 0),
        "wav2vec2_large_hier": Published(75.65, 5.81, 6),
        "hubert_large_hier": Published(72.14, 7.93, 11),
    },
    ("detection", "female"): {
        "mfcc_hier": Published(68.15, 4.59),
        "glottal_hier": Published(66.13, 3.11),
        "wav2vec2_base_hier": Published(73.33, 4.13, 0),
        "wav2vec2_large_hier": Published(73.80, 5.03, 3),
        "hubert_large_hier": Published(74.50, 4.38, 0),
    },
    ("disorder", "male"): {
        "mfcc_hier": Published(61.60, 8.86),
        "glottal_hier": Published(69.05, 9.67),
        "wav2vec2_base_hier": Published(71.95, 12.62, 0),
        "wav2vec2_large_hier": Published(69.97, 11.89, 14),
        "hubert_large_hier": Published(71.88, 10.56, 1),
    },
    ("disorder", "female"): {
        "mfcc_hier": Published(57.09, 7.48),
        "glottal_hier": Published(59.96, 7.91),
        "wav2vec2_base_hier": Published(61.47, 4.65, 3),
        "wav2vec2_large_hier": Published(63.06, 6.77, 13),
        "hubert_large_hier": Published(61.31, 5.94, 7),
    },
    ("overall", "male"): {
        "mfcc_ovo": Published(46.38, 6.52),
        "mfcc_ovr": Published(47.01, 6.13),
        "mfcc_hier": Published(53.76, 9.35),
        "glottal_hier": Published(57.53, 6.79),
        "wav2vec2_large_hier": Published(61.29, 7.95),
        "wav2vec2_large_finetuned": Published(62.77, 10.94),
    },
    ("overall", "female"): {
        "mfcc_ovo": Published(48.41, 5.67),
        "mfcc_ovr": Published(47.70, 6.33),
        "mfcc_hier": Published(51.11, 7.08),
        "glottal_hier": Published(49.27, 5.80),
        "wav2vec2_large_hier": Published(55.36, 4.99),
        "wav2vec2_large_finetuned": Published(54.12, 5.23),
    },
}

# The wideband paper's Table 3: the mean over folds, and half the width of its 95 % interval.
DETECTION = {
    "gmm_8k": {"auc": (0.8438, 0.0282), "eer": (0.2317, 0.0273)},
    "gmm_16k": {"auc": (0.8670, 0.0273), "eer": (0.2095, 0.0272)},
    "gmm_22k": {"auc": (0.8699, 0.0209), "eer": (0.2143, 0.0234)},
    "gmm_48k": {"auc": (0.8852, 0.0215), "eer": (0.1933, 0.0167)},
}

# Its Table 2, on AVFAD, by sample rate: filters, coefficients, Gaussians and AUC.
SWEEP = {
    8000: (40, 30, 16, 0.8932),
    16000: (40, 30, 16, 0.8991),
    22050: (20, 30, 16, 0.9020),
    48000: (120, 25, 16, 0.9023),
}


def accuracies(paper: str | None, problem: str, group: str) -> dict[str, Published]:
    return ACCURACY.get((problem, group), {}) if paper == "hierarchical" else {}
