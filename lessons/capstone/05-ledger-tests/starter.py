import pytest
from harness import call, reset

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def fresh_ledger():
    reset()


async def balance(account):
    result = await call(account, "get_balance")
    return result.structured_content["balance"]


async def test_a_transfer_succeeds():
    result = await call("ada", "transfer", recipient="bo", amount=100, key="rent")
    assert not result.is_error
