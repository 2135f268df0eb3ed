"""Write a spaCy model's word vectors as a GloVe text file, reduced to their principal components.

python experiments/spacy_vectors.py en_core_web_lg vectors.txt
"""

import argparse
from pathlib import Path

import numpy as np
import spacy


def main(model: str, out: Path, width: int, most: int) -> None:
    vocabulary = spacy.load(model).vocab
    rows: dict[str, int] = {}
    # Keys are in order of frequency, so each word keeps the vector of its commonest spelling.
    for key, row in vocabulary.vectors.key2row.items():
        word = vocabulary.strings[key].lower()
        if len(rows) < most and word.split() == [word]:
            rows.setdefault(word, row)
    vectors = np.asarray(vocabulary.vectors.data)[list(rows.values())]  # [words, their width]
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    vectors = vectors @ axes[:, :width]  # [words, width]
    vectors *= 0.5 / vectors.std()  # About the scale of GloVe's.
    with out.open("w", encoding="utf-8") as file:
        for word, vector in zip(rows, vectors.tolist(), strict=True):
            print(word, *(f"{value:.3f}" for value in vector), file=file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="an installed spaCy model, or its folder")
    parser.add_argument("out", type=Path)
    parser.add_argument("--width", type=int, default=100)
    parser.add_argument("--most", type=int, default=100_000, help="how many words")
    main(**vars(parser.parse_args()))
