import pytest
from dev.run import free_port, running


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session", autouse=True)
def url():
    with running(free_port()) as url:
        yield url
