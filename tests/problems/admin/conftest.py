import pytest


@pytest.fixture
def owner_client(make_client, setter):
    return make_client(setter)


@pytest.fixture
def co_editor_client(make_client, other_setter, problem):
    problem.editors.add(other_setter)
    return make_client(other_setter)
