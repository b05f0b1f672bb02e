"""The players' screen, with twelve pages open in another process."""

import asyncio
import multiprocessing
import statistics
import time

import httpx
from timing import LINE, campaign, report, timed

from assistant.table import Table

PAGES, TURNS, PAUSE_SECONDS = 12, 60, 0.15


async def follow(client, url, arrivals):
    async with client.stream("GET", f"{url}events") as stream:
        async for row in stream.aiter_lines():
            if '"story"' in row:
                arrivals.put(time.monotonic())


def watch(url, arrivals):
    async def all_pages():
        async with httpx.AsyncClient(timeout=None, trust_env=False) as client:
            await asyncio.gather(*(follow(client, url, arrivals) for _ in range(PAGES)))

    asyncio.run(all_pages())


def measure(folder):
    context = multiprocessing.get_context("spawn")
    arrivals, turns = context.Queue(), []
    with Table(campaign(folder / "seen.db")) as seen, Table(campaign(folder / "own.db")) as own:
        pages = context.Process(target=watch, args=(seen.hear("/screen").url, arrivals))
        pages.start()
        for _ in range(PAGES):
            arrivals.get(timeout=30)
        for _ in range(TURNS):
            start = time.monotonic()
            watched = timed(seen.hear, LINE)
            reached = max(arrivals.get(timeout=10) for _ in range(PAGES)) - start
            time.sleep(PAUSE_SECONDS)
            turns.append((reached, watched, timed(own.hear, LINE)))
            time.sleep(PAUSE_SECONDS)
        pages.terminate()
    reached, watched, alone = (sorted(column) for column in zip(*turns[1:], strict=True))
    print(
        f"from Enter to the last of {PAGES} pages: median {statistics.median(reached) * 1000:.0f} "
        f"ms, 95th percentile {reached[len(reached) * 95 // 100] * 1000:.0f} ms"
    )
    report("the GM's line with them / without", *map(statistics.median, (watched, alone)))
