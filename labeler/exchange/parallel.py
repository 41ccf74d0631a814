"""Calls that cost money, several at a time."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TypeVar

Task = TypeVar("Task")
# After Ctrl-C, calls that are under way get this long to finish.
_GRACE_SECONDS = 5.0


def for_each(call: Callable[[Task], None], tasks: Iterable[Task], workers: int) -> None:
    """After a failure no call starts, those under way finish, and the failure is raised.

    An executor's threads would keep an interrupted process alive for as long as a server stalls. These do not.
    """
    waiting: SimpleQueue[Task] = SimpleQueue()
    for task in tasks:
        waiting.put(task)
    stop = Event()

    def drain() -> None:
        while not stop.is_set():
            try:
                task = waiting.get_nowait()
            except Empty:
                return
            call(task)

    def work(end: Future[None]) -> None:
        try:
            drain()
        except BaseException as error:
            stop.set()
            end.set_exception(error)
        else:
            end.set_result(None)

    if workers == 1:  # in the caller's thread, which some functions need
        drain()
        return
    ends: list[Future[None]] = [Future() for _ in range(min(workers, waiting.qsize()))]
    try:
        for end in ends:
            Thread(target=work, args=(end,), daemon=True).start()
        wait(ends)
    finally:
        stop.set()
        wait(ends, _GRACE_SECONDS)
    for end in ends:
        end.result()
