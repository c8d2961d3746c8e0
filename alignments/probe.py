"""Fits the linear map that reads a word's traits off its vector."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from alignments.word_classes import CLASS_OF, CLASSES
from xlabsa.projection.views import Array
from xlabsa.text.normalise import lower

DIRECTIONS = 16
_RIDGE = 1.0
_CONTENT, _MARK = -1, -2


def _kind(word: str, class_of: Mapping[str, int]) -> int:
    return class_of.get(word, _CONTENT if any(map(str.isalnum, word)) else _MARK)


def fit_probe(texts: Iterable[tuple[Sequence[str], str, Array]]) -> Array:
    """From (words, language, vectors). It sees no span label. The last row is the bias."""
    vectors: dict[str, list[Array]] = defaultdict(list)
    classes: dict[str, list[int]] = defaultdict(list)
    for words, language, text_vectors in texts:
        if class_of := CLASS_OF.get(language):
            vectors[language].append(text_vectors)
            spellings = (lower(word, language).replace("’", "'") for word in words)
            classes[language] += [_kind(word, class_of) for word in spellings]
    by_language = [np.concatenate(each, dtype=np.float32) for each in vectors.values()]
    inputs = np.pad(np.concatenate(by_language), ((0, 0), (0, 1)), constant_values=1)
    every_kind = np.concatenate(list(classes.values()))[:, None]
    wanted = np.hstack([every_kind != _CONTENT, every_kind == np.arange(len(CLASSES))], dtype="f")
    products = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
    class_map = np.linalg.solve(products, inputs.T @ wanted)
    # Least squares stops short of 0 and 1; stretched and later clipped, it gets there.
    class_map *= 1.5
    class_map[-1] -= 0.25

    # Among content words and within a language, the main directions are mostly grammar.
    content = [
        each[np.array(kinds) == _CONTENT]
        for each, kinds in zip(by_language, classes.values(), strict=True)
    ]
    centred = np.concatenate([each - each.mean(0) for each in content])
    variances, directions = np.linalg.eigh((centred.T @ centred).astype(float) / len(centred))
    main = (directions / np.sqrt(variances.clip(1e-9)))[:, ::-1][:, :DIRECTIONS]
    main = np.vstack([main, -inputs[:, :-1].mean(0) @ main])
    return np.column_stack([class_map, main]).astype(np.float32)
