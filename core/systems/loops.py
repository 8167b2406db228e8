"""Event loops in threads of their own, for callers that have none or are already inside one."""

import asyncio
import os
import threading
from functools import cache


@cache
def background_loop(name: str) -> asyncio.AbstractEventLoop:
    """It lasts as long as the process, since an async client works only in its first loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=f"evenhand-{name}", daemon=True).start()
    return loop


if hasattr(os, "register_at_fork"):  # a forked child has the loops, but not their threads
    os.register_at_fork(after_in_child=background_loop.cache_clear)
