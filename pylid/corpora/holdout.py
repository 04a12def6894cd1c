"""Holding out development data, on which scores are calibrated."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from pylid.corpora.clips import piece_id
from pylid.errors import PylidError
from pylid.kaldi.data_dir import TO_THE_END, DataDir, Segment, group_by_value
from pylid.kaldi.waves import duration_s
from pylid.sampling import Sample, lot

DEV_SHARE = 0.15
MAX_DEV_SHARE_OF_UTTERANCES = 0.25
MIN_SPEAKERS = 4
MIN_DEV_SPEAKERS = 2
MAX_DEV_SPEAKERS = 50
MAX_PIECES = 12_000
PIECE_LENGTHS_S = (3, 10, 30)
_SHORTEST_PIECE_SHARE = 2 / 3


def choose_dev(data: DataDir) -> tuple[set[str], list[str]]:
    """The utterances to hold out, and a warning where their speakers also remain in training."""
    by_language = group_by_value(data.languages)
    if len(by_language) < 2:
        raise PylidError(f"the training data has only {min(by_language)}; add another language")
    speaker_of = data.speakers.__getitem__
    speakers = {language: set(map(speaker_of, keys)) for language, keys in by_language.items()}
    few = [language for language in by_language if len(speakers[language]) < MIN_SPEAKERS]

    # A speaker of several languages leaves all of them, so no language may lose too many that way.
    dev: set[str] = set()
    by_speaker = group_by_value(data.speakers)
    staying = set().union(*(speakers[language] for language in few))
    for language in sorted(by_language.keys() - few, key=lambda name: (len(speakers[name]), name)):
        keys = by_language[language]
        held = {speaker_of(key) for key in keys if key in dev}
        chosen = _choose_groups(map(speaker_of, keys), held, staying)
        dev.update(key for speaker in chosen for key in by_speaker[speaker])
        staying |= speakers[language] - chosen

    shared: dict[str, list[str]] = {"recordings": [], "utterances": []}
    for language, keys in by_language.items():
        if dev.issuperset(keys) or (len(keys) == 1 and dev.isdisjoint(keys)):
            raise PylidError(
                f"{language} has too little data both to train and to calibrate; "
                "add recordings, or cut a long one with a segments file"
            )
        if dev.isdisjoint(keys):
            has_several = len({data.segments[key].recording for key in keys}) > 1
            groups = {key: data.segments[key].recording if has_several else key for key in keys}
            chosen = _choose_groups(groups.values(), set(), set())
            dev.update(key for key in keys if groups[key] in chosen)
            shared["recordings" if has_several else "utterances"].append(language)
    return dev, [
        f"dev: too few speakers to hold any out in {', '.join(languages)}; {unit} are held out "
        "instead, so scores will be overconfident on new voices"
        for unit, languages in shared.items()
        if languages
    ]


def cut_into_pieces(data: DataDir, on_skip: Callable[[str, str], None]) -> DataDir:
    """Every utterance as pieces of 3, 10 and 30 s, so that calibration meets each length."""
    pieces = DataDir(data.recordings, {}, {}, {})
    for key, segment in data.segments.items():
        try:
            end_s = _end_s(segment, data.recordings[segment.recording])
        except PylidError as reason:
            on_skip(key, str(reason))
            continue
        for start_s, stop_s in _piece_times_s(end_s - segment.start_s):
            name = piece_id(key, start_s, stop_s)
            pieces.segments[name] = segment._replace(
                start_s=segment.start_s + start_s, end_s=segment.start_s + stop_s
            )
            pieces.speakers[name] = data.speakers[key]
            pieces.languages[name] = data.languages[key]
    # Calibration has few parameters, and its cost grows with pieces times languages.
    every = ((key, key) for key in pieces.segments)
    return pieces.subset(Sample[str](bool, MAX_PIECES, pieces.languages).take(every))


def _choose_groups(groups: Iterable[str], held: set[str], staying: set[str]) -> set[str]:
    """Adds to `held` by lot, from the group of each utterance, passing over the largest groups."""
    sizes = Counter(groups)
    wanted = min(max(round(DEV_SHARE * len(sizes)), MIN_DEV_SPEAKERS), MAX_DEV_SPEAKERS)
    room = MAX_DEV_SHARE_OF_UTTERANCES * sizes.total() - sum(sizes[group] for group in held)
    candidates = sorted(sizes.keys() - held - staying, key=lot)
    chosen = set(held)
    for group in candidates:
        if len(chosen) < wanted and sizes[group] <= room:
            chosen.add(group)
            room -= sizes[group]
    return chosen or set(sorted(candidates, key=sizes.__getitem__)[:1])


def _end_s(segment: Segment, location: str) -> float:
    if segment.end_s != TO_THE_END:
        return segment.end_s
    if (end_s := duration_s(location)) <= segment.start_s:
        raise PylidError(f"the audio ends at {end_s:.2f} s, before the utterance starts")
    return end_s


def _piece_times_s(whole_s: float) -> Iterator[tuple[float, float]]:
    for length_s in PIECE_LENGTHS_S:
        count = int(whole_s / length_s)
        yield from ((length_s * piece, length_s * (piece + 1)) for piece in range(count))
        if count == 0:
            if length_s == PIECE_LENGTHS_S[0] or whole_s >= _SHORTEST_PIECE_SHARE * length_s:
                yield 0, whole_s
            return
