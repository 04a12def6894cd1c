"""The names and units of the 93 attributes (Ng et al., Tables 1 and 2), in column order.

A name is `measure.variant`. The paper's "utterance" is our phrase.
"""

from pathlib import Path

from pylid.errors import PylidError
from pylid.files import uncommented_lines

FRAME_VARIANTS = ("raw", "z_file", "z_phrase", "z_triplet", "ub_file", "ub_phrase", "ub_triplet")
SYLLABLE_VARIANTS = ("raw", "z_file", "z_phrase", "ub_file", "ub_phrase")
SYLLABLE_MEASURES = (
    "f0_span",
    "f0_difference",
    "en_span",
    "en_difference",
    "nuclei_separation",
    "syllable_width",
)
REGRESSIONS = ("segment1", "segment2", "pair1", "pair2", "pair3", "pair4", "triplet1", "phrase1")
RESIDUES = ("triplet", "phrase")

_LEVEL_UNITS = {"f0": "semitones", "en": "dB"}


def _units() -> dict[str, str]:
    units = {}

    def add(measure: str, variants: tuple[str, ...], unit: str) -> None:
        for variant in variants:
            units[f"{measure}.{variant}"] = "z" if variant.startswith("z_") else unit

    for kind, unit in _LEVEL_UNITS.items():
        for measure in ("nucleus", "max", "min"):
            add(f"{kind}_{measure}", FRAME_VARIANTS, unit)
    for kind, unit in _LEVEL_UNITS.items():
        add(f"{kind}_span", SYLLABLE_VARIANTS, unit)
        add(f"{kind}_difference", SYLLABLE_VARIANTS, f"{unit}/s")
    add("nuclei_separation", SYLLABLE_VARIANTS, "s")
    add("syllable_width", SYLLABLE_VARIANTS, "s")
    add("voiced_ratio", ("raw",), "ratio")
    for kind, unit in _LEVEL_UNITS.items():
        for variant in REGRESSIONS:
            add(f"{kind}_regression", (variant,), f"{unit}/s^{variant[-1]}".removesuffix("^1"))
    for kind, unit in _LEVEL_UNITS.items():
        add(f"{kind}_residue", RESIDUES, unit)
    return units


ATTRIBUTE_UNITS = _units()
ATTRIBUTE_NAMES = tuple(ATTRIBUTE_UNITS)


def read_names(path: Path) -> dict[str, str]:
    """A line `name [unit]` for each column of a matrix; gives the unit of each name."""
    units: dict[str, str] = {}
    for number, line in uncommented_lines(path):
        name, *unit = line.split()
        if name in units or "=" in name:
            raise PylidError(f"{path}:{number}: '{name}' is used twice or holds a =; rename it")
        units[name] = " ".join(unit)
    if not units:
        raise PylidError(f"{path} is empty; write the name of each column on a line")
    return units
