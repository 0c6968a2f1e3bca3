"""Compares programs by the token n-grams that they share, at any position. No Django."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from grading.similarity.tokens import iter_token_lines, tokenize

NGRAM_LENGTH = 10  # tokens
# Short programs are similar by chance, so one with fewer n-grams cannot reach a similarity of 1.
MIN_NGRAM_COUNT = 30
# An n-gram is a common idiom, and is ignored, if its number of authors exceeds both of these.
IDIOM_AUTHOR_COUNT, IDIOM_AUTHOR_FRACTION = 10, 0.25
# A program's rarest shared n-grams are looked up to find the candidates that it is compared with.
LOOKUP_NGRAM_COUNT = 60
MAX_CANDIDATE_COUNT = 10


class SourceFile(NamedTuple):
    code: str
    is_python: bool
    name: str = ""  # of a file in a zip


class Program(NamedTuple):
    author_id: int
    sources: Sequence[SourceFile]
    skipped_count: int = 0  # source files of a zip that were not read

    def collect_ngrams(self) -> set[int]:
        """File names and file order do not matter, since no n-gram spans two files."""
        ngrams = (hash_ngrams(source.code, is_python=source.is_python) for source in self.sources)
        return set(chain.from_iterable(ngrams))


class Match(NamedTuple):
    similarity: float  # the fraction of the shorter program's n-grams that the other also has
    first_index: int
    second_index: int


def hash_ngrams(code: str, *, is_python: bool) -> list[int]:
    """Return the hash of the n-gram that starts at each token."""
    tokens = tokenize(code, is_python=is_python)
    return list(map(hash, zip(*(tokens[start:] for start in range(NGRAM_LENGTH)), strict=False)))


def collect_starter_code_ngrams(starter_codes: Iterable[str]) -> set[int]:
    """Return the n-grams of `starter_codes`, tokenized both as Python and as other languages.

    The language of starter code is unknown.
    """
    return {
        ngram
        for code in starter_codes
        for is_python in (False, True)
        for ngram in hash_ngrams(code, is_python=is_python)
    }


def find_matches(programs: Sequence[Program], starter_codes: Iterable[str]) -> list[Match]:
    """Return pairs of `programs` by different authors, the most similar first.

    The time grows with the amount of code, not with the number of pairs.
    """
    starter_ngrams = collect_starter_code_ngrams(starter_codes)
    ngram_sets = [program.collect_ngrams() - starter_ngrams for program in programs]
    ngrams_by_author: dict[int, set[int]] = defaultdict(set)
    for program, ngrams in zip(programs, ngram_sets, strict=True):
        ngrams_by_author[program.author_id] |= ngrams
    author_counts = Counter(chain.from_iterable(ngrams_by_author.values()))
    idiom_threshold = max(IDIOM_AUTHOR_COUNT, IDIOM_AUTHOR_FRACTION * len(ngrams_by_author))
    idioms = {ngram for ngram, count in author_counts.items() if count > idiom_threshold}
    for ngrams in ngram_sets:
        ngrams -= idioms
    matches = (
        Match(_compute_similarity(ngram_sets[first], ngram_sets[second]), first, second)
        for first, second in _find_candidate_pairs(ngram_sets, author_counts)
        if programs[first].author_id != programs[second].author_id
    )
    return sorted(
        matches, key=lambda match: (-match.similarity, match.first_index, match.second_index)
    )


def _find_candidate_pairs(
    ngram_sets: list[set[int]], author_counts: Counter[int]
) -> set[tuple[int, int]]:
    """Return the index pairs of programs that share rare n-grams, by an inverted index."""
    shared_ngrams = {ngram for ngram, count in author_counts.items() if count > 1}
    indexes_by_ngram: dict[int, list[int]] = defaultdict(list)
    for index, ngrams in enumerate(ngram_sets):
        for ngram in ngrams & shared_ngrams:
            indexes_by_ngram[ngram].append(index)
    pairs = set()
    for index, ngrams in enumerate(ngram_sets):
        rarest_first = sorted(ngrams & shared_ngrams, key=author_counts.__getitem__)
        index_lists = (indexes_by_ngram[ngram] for ngram in rarest_first[:LOOKUP_NGRAM_COUNT])
        hit_counts = Counter(chain.from_iterable(index_lists))
        # One more, since the program matches itself.
        for other_index, _hit_count in hit_counts.most_common(MAX_CANDIDATE_COUNT + 1):
            pairs.add((min(index, other_index), max(index, other_index)))
    return pairs


def find_shared_lines(source: SourceFile, other_ngrams: set[int]) -> set[int]:
    """Return the indexes of the lines of `source` whose tokens are mostly in `other_ngrams`."""
    token_lines = list(iter_token_lines(source.code, is_python=source.is_python))
    shared_token_indexes: set[int] = set()
    for start, ngram in enumerate(hash_ngrams(source.code, is_python=source.is_python)):
        if ngram in other_ngrams:
            shared_token_indexes.update(range(start, start + NGRAM_LENGTH))
    token_counts = Counter(token_lines)
    shared_counts = Counter(token_lines[index] for index in shared_token_indexes)
    return {line for line, count in shared_counts.items() if 2 * count > token_counts[line]}


def _compute_similarity(first_ngrams: set[int], second_ngrams: set[int]) -> float:
    shorter_count = min(len(first_ngrams), len(second_ngrams))
    return len(first_ngrams & second_ngrams) / max(MIN_NGRAM_COUNT, shorter_count)
