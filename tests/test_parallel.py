import os
import time

from kbcurate.parallel import WorkerDiedError, Workers


def test_a_crash_and_a_hang_fail_alone_and_order_is_kept():
    def work(item):
        if item == "crash":
            os._exit(9)
        time.sleep(60 if item == "hang" else 0)
        return item.upper()

    results = list(Workers(2).map(work, ["a", "crash", "b", "hang", "c"], time_limit=1))

    outcomes = [None if isinstance(result, WorkerDiedError) else result for _, result in results]
    assert outcomes == ["A", None, "B", None, "C"]


def test_items_are_drawn_only_as_results_are_taken():
    items = iter(range(1000))

    results = Workers(2).map(abs, items)

    assert next(results) == (0, 0)
    assert next(items) < 20
    results.close()
