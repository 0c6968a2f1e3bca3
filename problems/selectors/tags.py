from collections import defaultdict
from collections.abc import Iterable, Sequence

from problems.models import ProblemTag, Tag


def get_topic_tags_by_problem(
    problem_ids: Sequence[int], all_tags: Iterable[Tag]
) -> dict[int, list[Tag]]:
    """Return `Problem.topic_tags` for each of `problem_ids`, in the order of `all_tags`.

    This is faster than `prefetch_related`, which creates a Tag instance for each pair.
    """
    topic_tags = [tag for tag in all_tags if tag.kind == Tag.Kind.PROBLEM]
    index_by_tag_id = {tag.pk: index for index, tag in enumerate(topic_tags)}
    rows = ProblemTag.objects.filter(problem__in=problem_ids).values_list("problem", "tag")
    pairs = [
        (index_by_tag_id[tag_id], problem_id)
        for problem_id, tag_id in rows
        if tag_id in index_by_tag_id
    ]
    tags_by_problem = defaultdict(list)
    for index, problem_id in sorted(pairs):
        tags_by_problem[problem_id].append(topic_tags[index])
    return tags_by_problem
