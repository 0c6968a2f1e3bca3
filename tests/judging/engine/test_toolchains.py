from dataclasses import replace

import pytest

from judging.engine.languages import LANGUAGES
from judging.engine.toolchains import LanguageUnavailableError, prepare_language, run_self_test


def test_prepare_language_raises_when_toolchain_is_missing(sandbox, tmp_path):
    language = replace(LANGUAGES["c"], version_command="no-such-cc --version")
    with pytest.raises(LanguageUnavailableError, match="not installed"):
        prepare_language(sandbox, language, tmp_path)


def test_run_self_test_raises_when_output_is_wrong(sandbox):
    with pytest.raises(LanguageUnavailableError, match="got WA"):
        run_self_test(sandbox, replace(LANGUAGES["python3"], self_test_source="print(0)"))
