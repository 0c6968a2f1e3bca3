"""`init.yml`: the manifest of CTOJ, DMOJ and VNOJ packages, and of every stored classic problem."""

from problems.packages.init_yml.manifest import INIT_YML_NAME, read_init_yml
from problems.packages.init_yml.writer import serialize_init_yml

__all__ = ["INIT_YML_NAME", "read_init_yml", "serialize_init_yml"]
