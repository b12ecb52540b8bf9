import pytest
from support.cluster import Site
from support.postgres import find_installed_programs, postgres, postgres_url  # noqa: F401


@pytest.fixture(scope="session")
def temporal(tmp_path_factory):
    from callwright.cluster.local import LocalTemporal

    find_installed_programs()
    with LocalTemporal(tmp_path_factory.mktemp("temporal")) as server:
        yield server


@pytest.fixture
def site(tmp_path, postgres_url, temporal, monkeypatch):  # noqa: F811
    with Site(tmp_path, postgres_url, temporal.address, monkeypatch) as site:
        yield site
