"""Seeded inputs in GenClass's sequence layout: a state, then questions whose options each start with a marker."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from compatctl.model.graph import Tensors

MARKERS = ("[Q]", "[O]", "[L]", "[T]", "[F]")
CHOICE = ("[O]",) * 4
QUESTIONS = (CHOICE, CHOICE, ("[L]",) * 3, ("[T]", "[F]"))
"""Each question's option markers: two choices, a score and a yes-or-no."""
WORDS = 3
"""Tokens after each marker."""
QUESTION_TOKENS = sum((1 + len(options)) * (1 + WORDS) for options in QUESTIONS)


@dataclass(frozen=True)
class Vocabulary:
    size: int
    cls: int
    sep: int
    markers: dict[str, int]


def read_vocabulary(meta: Mapping[str, object]) -> Vocabulary:
    """Raises ValueError if meta.json lacks an id or has one outside the vocabulary."""
    size, markers = meta.get("vocab_size"), meta.get("markers")
    if not isinstance(size, int) or not 0 < size < 2**31 or not isinstance(markers, dict | list):
        raise ValueError("meta.json must have vocab_size and markers")
    named = markers if isinstance(markers, dict) else dict(zip(MARKERS, markers, strict=False))

    def token(name: str, value: object) -> int:
        if not isinstance(value, int) or not 0 <= value < size:
            raise ValueError(f"meta.json's {name} must be a token id below {size}")
        return value

    ids = {marker: token(marker, named.get(marker)) for marker in MARKERS}
    return Vocabulary(size, token("cls_id", meta.get("cls_id")), token("sep_id", meta.get("sep_id")), ids)


def seeded_feeds(vocabulary: Vocabulary, tokens: int, seed: int) -> Tensors:
    state = tokens - QUESTION_TOKENS
    ids = np.random.default_rng(seed).integers(0, max(1, min(vocabulary.markers.values())), tokens)
    ids[0], ids[state - 1] = vocabulary.cls, vocabulary.sep
    positions, q_group, i_group = list(range(state)), [-1] * state, [-1] * state
    starts: list[list[int]] = []
    for question, options in enumerate(QUESTIONS):
        starts.append([])
        for option, marker in enumerate(("[Q]", *options), start=-1):
            starts[-1].append(len(positions))
            ids[len(positions)] = vocabulary.markers[marker]
            first = state if option < 0 else state + 1 + WORDS
            positions += range(first, first + 1 + WORDS)
            q_group += [question] * (1 + WORDS)
            i_group += [option] * (1 + WORDS)
    *choices, score, noul = starts
    feeds: dict[str, object] = {
        "input_ids": [ids],
        "position_ids": [positions],
        "q_group": [q_group],
        "i_group": [i_group],
        "choice_q": [choice[0] for choice in choices],
        "choice_items": [choice[1:] for choice in choices],
        "score_q": score[:1],
        "score_items": [score[1:]],
        "noul_q": noul[:1],
        "noul_t": noul[1:2],
        "noul_f": noul[2:],
    }
    return {name: np.array(values, dtype=np.int64) for name, values in feeds.items()}
