"""One client for each API of a remote judge."""

from collections.abc import Callable

from .interface import RemoteAccount, RemoteJudge
from .neuro import NeuroJudge

# The keys are stored in `RemoteSite.protocol`.
PROTOCOLS: dict[str, Callable[[RemoteAccount], RemoteJudge]] = {"Neuro OJ": NeuroJudge}
