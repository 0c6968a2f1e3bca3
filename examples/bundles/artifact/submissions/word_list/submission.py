from pathlib import Path

DUTCH = set(Path("dutch.txt").read_text().split())


def language_of(sentence):
    return "nl" if DUTCH & set(sentence.split()) else "en"
