"""A seeded corpus of synthetic vowels. It shows that the workflow runs, and nothing about real patients."""

import datetime
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import Field

from phonascope.corpora.base import HEALTHY, Corpus, Recording, Source
from phonascope.errors import PhonascopeError
from phonascope.files import atomic
from phonascope.glottal.synthesis import FORMANTS, Phonation, vowel

# How far each class lies from a healthy voice in (laxness, roughness), in SDs between speakers.
CLASSES = {HEALTHY: (0.0, 0.0), "hyperfunctional": (-2.7, 1.2), "paresis": (2.7, 1.8)}
SEXES = {"female": (205.0, 1.14), "male": (120.0, 1.0)}  # typical f0 in Hz, and scale of the formants
YOUNGEST, OLDEST = 19, 60
FIRST_DAY = datetime.date(2020, 1, 1)
ROOM_SECONDS = 0.1
VOICE_RMS = 0.08


class Speaker(NamedTuple):
    """What stays the same between a speaker's recordings."""

    name: str
    label: str
    sex: str
    age: float
    f0: float
    formants: list[float]
    laxness: float  # pressed below 0, breathy above
    roughness: float


class Synthetic(Corpus):
    """Sustained /a/ from healthy, hyperfunctional (pressed) and paretic (breathy) voices of both sexes."""

    path: Path | None = Field(None, description="Folder that the audio is written to. By default the workflow's own.")
    speakers: int = Field(120, ge=1, description="Speakers, dealt in turn to three classes and two sexes.")
    seed: int = Field(0, description="Seed of the speakers and their voices.")
    recordings_per_speaker: int = Field(1, ge=1, description="Recordings of each speaker.")
    seconds: float = Field(1.0, ge=0.1, le=600, description="Length of a vowel, without the room noise around it.")
    rate: int = Field(16000, ge=8000, le=96000, description="Sample rate of the audio in Hz.")
    effect: float = Field(1.0, ge=0, le=10, description="How much the class changes the voice; 0 is not at all.")
    age_effect: float = Field(0.25, ge=0, le=10, description="How much age changes the voice; 0 is not at all.")
    age_gap: float = Field(0, ge=0, le=35, description="Years by which patients are older than controls, on average.")

    def recordings(self) -> list[Recording]:
        return [recording for _, recording in self._takes()]

    def write_audio(self) -> None:
        """Write every recording into `path`, as 16-bit WAV."""
        import soundfile

        for speaker, recording in self._takes():
            with atomic(recording.source.path) as scratch:
                soundfile.write(scratch, self._sound(speaker, recording.id), self.rate, "PCM_16")

    def _takes(self) -> Iterator[tuple[Speaker, Recording]]:
        if self.path is None:
            raise PhonascopeError("a synthetic corpus needs `path`, the folder for its audio")
        for speaker in map(self._speaker, range(self.speakers)):
            days = self._random(speaker.name, "dates")
            for take in range(1, self.recordings_per_speaker + 1):
                name = f"{speaker.name}-{take}-a_n"
                recording = Recording(
                    id=name,
                    source=Source(f"{self.path}/{name}.wav"),
                    speaker=speaker.name,
                    diagnoses=(speaker.label,),
                    task="a_n",
                    sex=speaker.sex,
                    age=speaker.age,
                    date=(FIRST_DAY + datetime.timedelta(days.randrange(365))).isoformat(),
                )
                yield speaker, recording

    def _random(self, *names: str) -> random.Random:
        """A stream of its own for each name, so that nothing depends on the size of the corpus."""
        return random.Random(f"{self.seed} {names}")

    def _speaker(self, index: int) -> Speaker:
        name = f"synthetic{index + 1:05}"
        label, sex = list(CLASSES)[index % 3], list(SEXES)[index // 3 % 2]
        draw = self._random(name)
        # Skewed, not shifted, so that controls and patients share some ages at any gap. Uniform without one.
        lean = self.age_gap / (OLDEST - YOUNGEST) * (-1 if label == HEALTHY else 1)
        seniority = draw.betavariate(1 + lean, 1 - lean)
        ageing = self.age_effect * (4 * seniority - 2)
        f0, scale = SEXES[sex]
        scale *= math.exp(0.03 * (draw.gauss() - ageing))
        laxness, roughness = (self.effect * shift + ageing + draw.gauss() for shift in CLASSES[label])
        return Speaker(
            name=name,
            label=label,
            sex=sex,
            age=round(YOUNGEST + (OLDEST - YOUNGEST) * seniority, 1),
            f0=f0 * draw.lognormvariate(0, 0.1),
            formants=[formant * scale * draw.lognormvariate(0, 0.03) for formant in FORMANTS["a"]],
            laxness=laxness,
            roughness=roughness,
        )

    def _sound(self, speaker: Speaker, name: str) -> np.ndarray:
        draw = self._random(name, "sound")
        # Both are squeezed into -1 to 1, where every pulse is a valid one.
        lax, rough = (math.tanh(draw.gauss(trait, 0.2) / 5) for trait in (speaker.laxness, speaker.roughness))
        voice = vowel(
            rate=self.rate,
            seconds=self.seconds,
            f0=speaker.f0 * draw.lognormvariate(0, 0.02),
            phonation=Phonation(ra=0.015 * 4**lax, rg=1.1 - 0.3 * lax, rk=0.32 + 0.12 * lax),
            formants=speaker.formants,
            jitter=0.004 * 8**rough,
            shimmer=0.025 * 4**rough,
            aspiration=0.04 * 3 ** (lax + rough),
            seed=draw.getrandbits(64),
        ).signal
        steps = np.arange(len(voice))
        voice *= (np.minimum(steps, steps[::-1]) / (0.01 * self.rate)).clip(max=1)
        sound = np.pad(voice * VOICE_RMS / voice.std(), round(ROOM_SECONDS * self.rate))
        room = VOICE_RMS * 10 ** (-draw.uniform(48, 54) / 20)
        return sound + room * np.random.default_rng(draw.getrandbits(64)).standard_normal(len(sound))
