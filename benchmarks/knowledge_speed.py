"""Searching long knowledge, against scikit-learn's TF-IDF index: python -m benchmarks.knowledge_speed"""

import time

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from core.data import Knowledge


def main() -> None:
    words = np.random.default_rng(0).zipf(1.2, (52_000, 60)) % 50_000
    paragraphs = [" ".join(f"wor{word}" for word in row) for row in words.tolist()]
    knowledge = Knowledge("\n\n".join(paragraphs)[: 20 * 2**20])
    start = time.process_time()
    knowledge.excerpt(["wor1", "wor2"], 6000)
    indexed = time.process_time()
    for pair in range(100):
        knowledge.excerpt([f"wor{pair}", f"wor{pair + 100}"], 6000)
    searched = time.process_time()
    TfidfVectorizer().fit_transform(knowledge.text.split("\n\n"))
    first, peer = indexed - start, time.process_time() - searched
    print(
        f"{len(knowledge.text) / 2**20:.0f} MB: first excerpt {first:.1f} s ({first / peer:.1f} times TF-IDF), "
        f"later ones {(searched - indexed) * 10:.0f} ms each"
    )


if __name__ == "__main__":
    main()
