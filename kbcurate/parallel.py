"""Running a pure function over many items: here, in local processes, or on a Dask cluster."""

import faulthandler
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

lazy import psutil
lazy from loky import ProcessPoolExecutor

from kbcurate.errors import KbcurateError, ServiceError, needs_extra

MOST_AUTOMATIC_WORKERS = 8
QUEUED_PER_WORKER = 4  # Enough to keep workers busy while memory stays flat.
CLUSTER_WAIT_SECONDS = 30


class WorkerDiedError(KbcurateError):
    """The process that worked on an item crashed, or ran out of time."""


@dataclass(frozen=True)
class Workers:
    count: int | None = None  # By default the number of cores, if the job repays starting them.
    cluster: str | None = None  # The address of a Dask scheduler.

    def for_job(self, *, large: bool) -> Workers:
        cores = min(os.process_cpu_count() or 1, MOST_AUTOMATIC_WORKERS)
        return Workers(self.count or (cores if large else 1), self.cluster)

    def map[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        time_limit: float | None = None,
    ) -> Iterator[tuple[Item, Result | WorkerDiedError]]:
        """Each item with its result, in order.

        With a time limit the work never runs in this process, so a crash or a hang fails alone.
        """
        if time_limit:
            function = partial(_exit_after, time_limit, function)
        if self.cluster:
            return _map_on_cluster(function, iter(items), self.cluster)
        if time_limit or (self.count or 1) > 1:
            return _map_in_processes(function, iter(items), self.count or 1)
        return ((item, function(item)) for item in items)


def collect_garbage_rarely() -> None:
    """For our own processes: papers make millions of small objects, and hardly any cycles."""
    gc.set_threshold(100_000)


def _submit_ahead[Item, Result](
    executor: Executor,
    function: Callable[[Item], Result],
    items: Iterator[Item],
    unfinished: deque[Item],
    ahead: int,
) -> Iterator[tuple[Item, Future[Result]]]:
    """Futures in order. An item stays in `unfinished` until the caller asks for the next."""
    futures: deque[Future[Result]] = deque()
    while True:
        for item in islice(items, ahead - len(futures)):
            unfinished.append(item)
            futures.append(executor.submit(function, item))
        if not futures:
            return
        yield unfinished[0], futures.popleft()
        unfinished.popleft()


def _map_in_processes[Item, Result](
    function: Callable[[Item], Result], items: Iterator[Item], count: int
) -> Iterator[tuple[Item, Result | WorkerDiedError]]:
    while True:
        unfinished: deque[Item] = deque()
        try:
            with _process_pool(count) as pool:
                ahead = count * QUEUED_PER_WORKER
                for item, future in _submit_ahead(pool, function, items, unfinished, ahead):
                    yield item, future.result()
            return
        except BrokenExecutor:
            # A death breaks the whole pool, so each suspect is tried again alone.
            for item in unfinished:
                yield item, _run_alone(function, item)


def _run_alone[Item, Result](
    function: Callable[[Item], Result], item: Item
) -> Result | WorkerDiedError:
    try:
        with _process_pool(1) as pool:
            return pool.submit(function, item).result()
    except BrokenExecutor:
        return WorkerDiedError()


@contextmanager
def _process_pool(count: int) -> Iterator[Executor]:
    # Unlike the standard pool, loky's does not run the user's script again in each worker.
    pool = ProcessPoolExecutor(count, initializer=_follow_parent)
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def wait_and_exit(parent: psutil.Process) -> None:
        parent.wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.disable()
    collect_garbage_rarely()
    threading.Thread(target=wait_and_exit, args=[psutil.Process(os.getppid())], daemon=True).start()


def _exit_after[Item, Result](
    seconds: float, function: Callable[[Item], Result], item: Item
) -> Result:
    # This watchdog is a thread in C, so it also ends native code that holds Python's lock.
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return function(item)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _map_on_cluster[Item, Result](
    function: Callable[[Item], Result], items: Iterator[Item], address: str
) -> Iterator[tuple[Item, Result | WorkerDiedError]]:
    with needs_extra("cluster"):
        from concurrent.futures import CancelledError

        from distributed import Client, KilledWorker

    try:
        with Client(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
            ahead = sum(client.nthreads().values()) * QUEUED_PER_WORKER
            executor = client.get_executor(pure=False)
            for item, future in _submit_ahead(executor, function, items, deque(), ahead):
                died = isinstance(future.exception(), KilledWorker)
                yield item, WorkerDiedError() if died else future.result()
    except (OSError, ValueError, CancelledError) as error:
        raise ServiceError(
            f"The Dask cluster at {address} is out of reach or has no workers ({error}). "
            "Check the address and run the command again; finished work is kept."
        ) from error
