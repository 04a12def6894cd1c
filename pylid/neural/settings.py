"""The shape of a network, and how it is trained. This needs no torch."""

from dataclasses import asdict, dataclass
from pathlib import Path

from pylid.errors import PylidError
from pylid.model_files import reading_json, save_json
from pylid.neural.inputs import COLUMNS

# All but the first are controls, which deprive the network of some of the contours.
VIEWS = ("all", "pitch", "energy", "voicing", "smoothed")
MAX_CHANNELS = 1024


@dataclass(frozen=True)
class Shape:
    input: str
    channels: int
    view: str = "all"

    def __post_init__(self) -> None:
        if self.input not in COLUMNS or not 8 <= self.channels <= MAX_CHANNELS:
            raise PylidError(f"a network hears contours or mel, with 8 to {MAX_CHANNELS} channels")
        if self.view not in (VIEWS if self.input == "contours" else VIEWS[:1]):
            raise PylidError(f"the view '{self.view}' does not apply to {self.input}; leave it out")

    def save(self, folder: Path) -> None:
        save_json(folder / "network.json", asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Shape:
        with reading_json(folder / "network.json") as saved:
            return cls(saved["input"], int(saved["channels"]), saved["view"])
