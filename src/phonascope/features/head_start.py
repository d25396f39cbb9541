"""Features that take less time than decoding, computed while a recording is decoded for its checks anyway."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phonascope.audio.sound import Audio
from phonascope.features.base import Feature
from phonascope.features.cache import FeatureCache
from phonascope.features.columns import compute
from phonascope.plugins import settings_from

QUICK_TYPES = ("mfcc", "spectrum")


@dataclass
class HeadStart:
    """It only fills the cache, where the extraction jobs then find their work done. No result depends on it."""

    settings: Mapping[str, Mapping[str, Any]]  # of each feature, as its extraction job gets them

    @contextmanager
    def filling(self, cache: Path) -> Iterator[Callable[[Audio, str], None]]:
        """Yields what to call with each recording and its content digest."""
        features = {name: settings_from(Feature, values) for name, values in self.settings.items()}
        caches = {name: FeatureCache(cache, feature, altered=False) for name, feature in features.items()}
        computed = Counter[str]()

        def fill(audio: Audio, content: str) -> None:
            for name, stored in caches.items():
                if content not in stored:
                    [stored[content]] = compute(features[name], [audio])
                    computed[name] += 1

        yield fill
        for name, count in computed.items():
            logging.getLogger("phonascope").debug("%s: computed %d", name, count)
