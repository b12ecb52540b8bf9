"""`agent.map`: many prompts, a few at a time. items.py sees one of them through."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable, Mapping, Sized
from contextlib import aclosing
from typing import Any

from callwright import background
from callwright.agent.items import Item, Job, digest
from callwright.agent.progress import progress_bar
from callwright.callers import check_name
from callwright.errors import ConfigError
from callwright.run.setup import Setup

MAX_CONCURRENCY = 10_000
# A local server works on few requests at a time, and the rest would time out in its queue.
_AT_ONCE, _AT_ONCE_LOCALLY = 32, 2
_LOCAL = ("local", "ollama", "llamacpp")


class Batch:
    def __init__(
        self,
        setup: Setup,
        concurrency: int | None = None,
        name: str | None = None,
        progress: bool | None = None,
        context: Any = None,
        owner: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        change_context: bool = False,
        meta: Mapping[str, Any] | None = None,
    ) -> None:
        if concurrency is None:
            concurrency = _AT_ONCE_LOCALLY if setup.models[0].provider.name in _LOCAL else _AT_ONCE
        if type(concurrency) is not int or not 0 < concurrency <= MAX_CONCURRENCY:
            raise ConfigError(f"concurrency= takes a whole number from 1 to {MAX_CONCURRENCY:,}.")
        for setting, value in (("name", name), ("owner", owner)):
            if value is not None:
                check_name(setting, value)
        self._concurrency, self._progress = concurrency, progress
        self._job = Job(
            setup, name or "", owner or "", context, change_context, metadata, meta or {}
        )

    async def do(self, prompts: Any) -> AsyncGenerator[Item, None]:
        check_prompts(prompts)
        total = len(prompts) if isinstance(prompts, Sized) else None
        async with aclosing(self.do_keyed(_keyed(prompts), total)) as items:
            async for item in items:
                yield item

    async def do_keyed(
        self, pairs: AsyncIterator[tuple[Any, Any]], total: int | None
    ) -> AsyncGenerator[Item, None]:
        """Each pair is a key, which no other has, and a prompt."""
        job, at_work, index = self._job, set[asyncio.Task[Item]](), 0
        await job.prepare()
        # The next pair is awaited beside the items, since its source may be slow.
        coming: asyncio.Future[tuple[Any, Any] | None] | None = None
        is_spent, ended = False, asyncio.Queue[asyncio.Future[Any]]()
        failure: BaseException | None = None
        try:
            with progress_bar(total, shown=self._progress) as advance:
                while at_work or not is_spent:
                    if not (is_spent or coming) and len(at_work) < self._concurrency:
                        coming = asyncio.ensure_future(anext(pairs, None))
                        coming.add_done_callback(ended.put_nowait)
                    if (done := await ended.get()) is not coming:
                        at_work.discard(done)
                        advance((item := done.result()).status)
                        yield item
                    elif (failure := done.exception()) or (pair := done.result()) is None:
                        is_spent = True
                    else:
                        at_work.add(task := asyncio.create_task(job.do(index, *pair)))
                        task.add_done_callback(ended.put_nowait)
                        coming, index = None, index + 1
            if failure:  # The source broke. What had begun has ended first.
                raise failure
        finally:
            if coming:
                coming.cancel()
            job.suspend()
            await background.outlast(asyncio.gather(*at_work, return_exceptions=True))


def check_prompts(prompts: Any) -> None:
    if isinstance(prompts, str | bytes) or not isinstance(prompts, Iterable | AsyncIterable):
        raise ConfigError("map() takes a list or another iterable of prompts, not one prompt.")
    if hasattr(prompts, "columns"):  # A data frame gives its columns' names, or whole columns.
        raise ConfigError('map() takes one column of a table, such as table["text"].')
    if isinstance(prompts, Mapping):
        names = set(map(str, prompts))
        if len(names) < len(prompts) or any(" object at 0x" in name for name in names):
            raise ConfigError(
                "map() knows a key by its text, which must be its own and the same in any process. "
                "Use ids as keys."
            )


async def _keyed(prompts: Any) -> AsyncIterator[tuple[Any, Any]]:
    """Without a mapping, a key is the prompt's digest, and how often that has come."""
    seen: Counter[int] = Counter()

    def key_of(prompt: Any) -> str:
        name = digest(prompt)
        seen[short := hash(name)] += 1
        return name if seen[short] == 1 else f"{name}#{seen[short]}"

    if isinstance(prompts, Mapping):
        for key, prompt in prompts.items():
            yield key, prompt
    elif isinstance(prompts, AsyncIterable):
        async for prompt in prompts:
            yield key_of(prompt), prompt
    else:
        for prompt in prompts:
            yield key_of(prompt), prompt
