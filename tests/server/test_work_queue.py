import asyncio
import json
import threading
import time

import pytest
from starlette.exceptions import HTTPException

from flekta import FlektaError
from flekta.server import work
from flekta.server.settings import MOST_WAITING_REQUESTS
from flekta.server.work import Job, WorkQueue


class Echo:
    """Gives each text with its id, and notes its batches and where they ran."""

    def __init__(self):
        self.batches, self.on_the_loop = [], []
        self.may_go_on = threading.Event()

    def answer(self, batch, mark=""):
        self.batches.append(list(batch.texts))
        self.on_the_loop.append(threading.current_thread() is threading.main_thread())
        if "refused" in batch.texts:
            raise FlektaError("That text is refused.")
        if "tajemstvi" in batch.texts:
            raise KeyError(batch.texts)
        if "slow" in batch.texts:
            time.sleep(2 * work._SECONDS_WITHOUT_A_THREAD)
        if "held" in batch.texts:
            self.may_go_on.wait(60)
        pairs = zip(batch.metadata.ids, batch.texts, strict=True)
        return [json.dumps(id_ + text + mark).encode() for id_, text in pairs]

    async def ask(self, queue, texts, *options):
        try:
            return json.loads(await queue.answer(Job(Echo.answer, self, options), texts))["results"]
        except HTTPException as error:
            return error.status_code


def at_once(echo, *requests):
    async def crowd():
        queue = WorkQueue()
        return await asyncio.gather(*(echo.ask(queue, *request) for request in requests))

    return asyncio.run(crowd())


def test_requests_that_wait_together_share_a_batch_if_their_options_agree():
    echo, long = Echo(), "x" * work._BATCH_CHARACTERS
    answers = at_once(echo, [["a", "b"]], [["c"], "!"], [[]], [[long]], [["d"]])
    assert answers == [["1a", "2b"], ["1c!"], [], ["1" + long], ["1d"]]
    assert sorted(echo.batches) == [["a", "b", "d"], ["c"], [long]]


def test_requests_that_come_during_a_small_batch_gather_for_the_next():
    echo = Echo()

    async def trickle():
        queue, waiting = WorkQueue(), []
        for text in ("held", "a", "b"):
            waiting.append(asyncio.create_task(echo.ask(queue, [text])))
            await asyncio.sleep(0.01)
        echo.may_go_on.set()
        await asyncio.gather(*waiting)

    asyncio.run(trickle())
    assert echo.batches == [["held"], ["a", "b"]]


def test_a_text_that_fails_takes_no_other_request_with_it_and_is_not_logged(caplog):
    answers = at_once(Echo(), [["a"]], [["refused"]], [["tajemstvi"]], [["b"]])
    assert answers == [["1a"], 422, 500, ["1b"]]
    assert "KeyError" in caplog.text
    assert "tajemstvi" not in caplog.text


@pytest.mark.parametrize(
    ("earlier", "seconds", "text", "on_the_loop"),
    [("a", 60, "b", True), ("slow", 0.01, "b", False), ("a", 0.01, "x" * 10**6, False)],
    ids=["quick", "slow", "long"],
)
def test_only_work_that_promises_to_be_quick_holds_up_the_loop(
    monkeypatch, earlier, seconds, text, on_the_loop
):
    monkeypatch.setattr(work, "_SECONDS_WITHOUT_A_THREAD", seconds)
    echo = Echo()

    async def in_turn():
        queue = WorkQueue()
        await echo.ask(queue, [earlier])
        await echo.ask(queue, [text])

    asyncio.run(in_turn())
    assert echo.on_the_loop == [False, on_the_loop]


def test_a_short_request_passes_a_long_one_and_a_full_queue_refuses_at_once():
    echo, long = Echo(), "x" * work._BATCH_CHARACTERS

    async def crowd():
        queue = WorkQueue()
        waiting = [asyncio.create_task(echo.ask(queue, ["held", long]))]
        while not echo.batches:
            await asyncio.sleep(0.001)
        assert await echo.ask(queue, ["a"]) == ["1a"]
        for _ in range(MOST_WAITING_REQUESTS - 1):
            waiting.append(asyncio.create_task(echo.ask(queue, ["held"])))
        await asyncio.sleep(0)
        assert await echo.ask(queue, ["a"]) == 503
        echo.may_go_on.set()
        assert {results[0] for results in await asyncio.gather(*waiting)} == {"1held"}
        assert await echo.ask(queue, ["a"]) == ["1a"]

    asyncio.run(crowd())
