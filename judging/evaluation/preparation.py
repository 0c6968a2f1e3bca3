"""Chooses the images for an evaluation, and packs the solution."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from judging.engine.languages import LANGUAGES
from judging.evaluation.execution import PackedSolution
from judging.evaluation.file_stream import write_file_stream
from problems.messages import catalog
from problems.packages.bundles.artifact import ENTRY_POINT_NAME, open_artifact
from problems.packages.bundles.image_names import choose_image
from problems.packages.limits import MAX_ENTRY_POINT_BYTES


class ImageUnavailableError(Exception):
    pass


def choose_images(
    evaluator_image: str, solution_image: str, available_images: Collection[str]
) -> dict[str, str]:
    """Return `EvaluationRequest.images` for the image names in a manifest."""
    images = {}
    for role, requested in (("evaluator", evaluator_image), ("solution", solution_image)):
        if (image := choose_image(requested, available_images)) is None:
            raise ImageUnavailableError(catalog.IMAGE_UNAVAILABLE.with_parameters(image=requested))
        images[role] = image
    return images


@contextmanager
def pack_solution(
    code_or_artifact: str | IO[bytes], temp_directory: Path | None = None
) -> Iterator[PackedSolution]:
    """Write the solution to a temporary file stream, which is deleted on exit."""
    with tempfile.NamedTemporaryFile(dir=temp_directory) as stream:
        if isinstance(code_or_artifact, str):
            entry_point, source = "main.py", LANGUAGES["python3"].encode_source(code_or_artifact)
            write_file_stream({entry_point: [source]}, stream)
        else:
            with open_artifact(code_or_artifact) as files:
                entry_point = ENTRY_POINT_NAME
                source = files[entry_point].read(MAX_ENTRY_POINT_BYTES)
                contents = {name: file.iter_chunks() for name, file in files.items()}
                write_file_stream(contents, stream)
        yield PackedSolution(Path(stream.name), entry_point, source)
