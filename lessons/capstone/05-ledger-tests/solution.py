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
    assert await balance("ada") == 320
    assert await balance("bo") == 220


async def test_the_whole_balance_can_be_sent_and_no_more():
    assert (await call("ada", "transfer", recipient="bo", amount=421, key="more")).is_error
    assert not (await call("ada", "transfer", recipient="bo", amount=420, key="all")).is_error


async def test_a_retry_succeeds_and_pays_once():
    for _ in range(2):
        reply = await call("ada", "transfer", recipient="bo", amount=100, key="rent")
        assert not reply.is_error
    assert await balance("ada") == 420 - 100


async def test_a_token_that_only_reads_cannot_transfer():
    assert (await call("ada", "transfer", scope="ledger:read", recipient="bo", amount=100, key="rent")).is_error
