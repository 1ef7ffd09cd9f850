"""Sleeps for 0.3 s, and on its next turn prints how much time each function says has passed."""

import copy
import datetime
import os
import pickle
import queue
import sys
import time

READERS = [time.time, time.monotonic, time.perf_counter]
READERS.append(lambda: datetime.datetime.now().timestamp())
if sys.version_info >= (3, 7):
    READERS += [lambda: time.time_ns() / 1e9, lambda: time.perf_counter_ns() / 1e9]


class Bot:
    timer = time.perf_counter
    starts = None

    def nextMove(self, played, remaining):
        if self.starts:
            print([read() - start for read, start in zip(READERS, self.starts)])
            return 1
        assert abs(time.time() - time.clock_gettime(time.CLOCK_REALTIME)) < 60
        assert type(datetime.datetime.now(datetime.timezone.utc)) is datetime.datetime
        assert copy.deepcopy(time.time)() <= pickle.loads(pickle.dumps(time.time))()
        assert not [name for name in os.listdir() if name.startswith(".")]
        readings = [self.timer() for _ in range(50000)]
        assert readings == sorted(readings)
        self.starts = [read() for read in READERS]
        time.sleep(0.15)
        try:
            queue.Queue().get(timeout=0.15)
        except queue.Empty:
            return remaining[-1]
