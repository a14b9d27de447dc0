"""What leaves the app: the story of a run, the HTML report, the DoWhy script and the tables."""

from ._story import VERDICT_TITLES, closing_sentence, opening_sentence, sentence_of

__all__ = ["VERDICT_TITLES", "closing_sentence", "opening_sentence", "sentence_of"]
