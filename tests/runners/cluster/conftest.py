import pytest

from tests.runners.cluster.clusters import Dask


@pytest.fixture(scope="session")
def dask(tmp_path_factory, own_settings):
    """Two workers of two slots each."""
    with Dask(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster.add_workers(2)
