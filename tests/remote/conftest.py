import pytest

from judging.worker import heartbeat
from remote.models import RemoteProblem, RemoteSite
from remote.services import judging as remote_judging
from remote.services.problems import save_remote_problem
from tests.factories.submissions import expire_leases, submit_python
from tests.factories.users import PASSWORD
from tests.support.remote_judge import FakeRemoteJudge


@pytest.fixture
def remote_judge():
    with FakeRemoteJudge() as server:
        yield server
        server.shutdown()


@pytest.fixture
def site(db, remote_judge):
    return RemoteSite.objects.create(
        name="Remote", base_url=remote_judge.base_url, username="bot", password=PASSWORD
    )


@pytest.fixture
def linked_problem(site, setter):
    """A public `Problem` that `remote_judge` judges."""
    remote_problem = RemoteProblem(site=site, remote_id="P1")
    save_remote_problem(remote_problem, user=setter, copy_statement=False)
    remote_problem.problem.visibility = "public"
    remote_problem.problem.save()
    return remote_problem.problem


@pytest.fixture
def submission(student, linked_problem):
    return submit_python(student, linked_problem)


@pytest.fixture
def run_attempt(monkeypatch, site):
    """Make one attempt at the next remote judgement, ignoring any pause, and return it."""
    monkeypatch.setattr(heartbeat, "PUBLISH_INTERVAL_S", 3600)
    monkeypatch.setattr(remote_judging, "POLL_TIMEOUT_S", 0)

    def claim_and_judge():
        expire_leases()
        judgement = remote_judging.claim_site_judgement(site.pk)
        remote_judging.judge_remotely(judgement)
        judgement.refresh_from_db()
        return judgement

    return claim_and_judge
