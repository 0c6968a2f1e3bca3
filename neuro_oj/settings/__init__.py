"""Django's settings, one module per subject.

Operators change them through the environment variables in docs/operators/configuration.md.
"""

import django_stubs_ext

from .accounts import *  # noqa: F403
from .api import *  # noqa: F403
from .broker import *  # noqa: F403
from .core import *  # noqa: F403
from .database import *  # noqa: F403
from .extensions import *  # noqa: F403
from .i18n import *  # noqa: F403
from .judging import *  # noqa: F403
from .logs import *  # noqa: F403
from .mail import *  # noqa: F403
from .security import *  # noqa: F403
from .storage import *  # noqa: F403

# Lets Django's classes take type arguments at run time, as in `ModelAdmin[Problem]`.
django_stubs_ext.monkeypatch()
