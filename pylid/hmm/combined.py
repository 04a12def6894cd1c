"""`combined_hmm`: the pairwise discriminants over the prosodic and the phonetic system."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pylid.arrays import Floats
from pylid.errors import PylidError
from pylid.hmm.discriminants import Discriminants, scores_of
from pylid.hmm.system import HmmSystem
from pylid.model_files import load_languages, save_languages

if TYPE_CHECKING:
    from pylid.analysis import Speech

DOMAINS = ("prosodic", "phonetic")


@dataclass(frozen=True)
class CombinedSystem:
    members: tuple[HmmSystem, ...]
    discriminants: Discriminants

    @property
    def languages(self) -> tuple[str, ...]:
        return self.members[0].languages

    def score_speech(self, speech: Speech) -> Floats:
        """One raw score a language; 0 throughout if there is no usable speech."""
        parts = np.array([[member.speech_parts(speech) for member in self.members]])
        return np.asarray(scores_of(self.discriminants.margins(parts))[0], np.float32)

    def save(self, folder: Path) -> None:
        for domain, member in zip(DOMAINS, self.members, strict=True):
            member.save(folder / domain)
        self.discriminants.save(folder)
        save_languages(folder, self.languages)

    @classmethod
    def load(cls, folder: Path) -> CombinedSystem:
        languages = load_languages(folder)
        members = tuple(HmmSystem.load(folder / domain) for domain in DOMAINS)
        if any(member.languages != languages for member in members):
            raise PylidError(f"the parts of {folder} know different languages; train it again")
        return cls(members, Discriminants.load(folder, len(DOMAINS), len(languages)))
