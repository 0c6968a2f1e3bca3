"""The real settings, with the two baseline pages added."""

from neuro_oj.settings import *  # noqa: F403

ROOT_URLCONF = "bench.site.urls"
