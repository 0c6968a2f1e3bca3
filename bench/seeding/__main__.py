"""Usage: python -m bench.seeding MODULE SCALE. Seed NOJ_DATA_DIR and print its manifest."""

import sys
from contextlib import redirect_stdout
from importlib import import_module

import django

django.setup()
with redirect_stdout(sys.stderr):
    manifest = import_module(sys.argv[1]).seed_site(float(sys.argv[2]))
print(manifest.model_dump_json())
