"""Ray actors that carry a job's tasks, and take over each other's when one dies."""

import threading
import time
import uuid
from dataclasses import dataclass
from typing import Any

import ray
from ray import exceptions

from . import _native
from ._guests import Guests
from ._types import Json

# One task to play and one waiting, so that an actor never idles during a round trip.
SLOTS_PER_WORKER = 2
POLL_SECONDS = 0.2
# How long a job waits with no living actor, and how long at its start for the slower ones.
PATIENCE_SECONDS = 120.0
STRAGGLER_SECONDS = 30.0
# A task that has lost this many actors is taken to be what kills them.
MOST_ATTEMPTS = 10
# A tenth of a gigabit link.
WEIGHT_BYTES_PER_SECOND = 12.5e6
# How Ray says that a worker, or its answer, is gone. None of these is a subclass of another.
LOSSES = (
    exceptions.RayActorError,
    exceptions.OutOfMemoryError,
    exceptions.ObjectLostError,
    exceptions.NodeDiedError,
    exceptions.WorkerCrashedError,
)


def cluster_cores() -> int:
    """The cluster's CPUs, or 1 if it has none yet."""
    return max(int(ray.cluster_resources().get("CPU", 0)), 1)


class Worker:
    """The actor."""

    def __init__(self) -> None:
        self.briefed = 0

    def open(self, version: str, guests: Guests) -> None:
        if version != _native.__version__:
            raise RuntimeError(f"a node has Plyground {_native.__version__}, not {version}; install one release on all")
        self.worker = _native.Worker(guests)

    def run(self, number: int, brief: list[Any], task: bytes) -> bytes:
        # The reference comes in a list, so that Ray fetches it only when asked.
        if number != self.briefed:
            self.worker.brief(ray.get(brief[0]))
            self.briefed = number
        return self.worker.run(task)


@dataclass(eq=False)
class Member:
    actor: Any
    opened: Any
    tasks: int = 0


class Pool:
    """The `Workers` of a job. Its methods are called from many threads."""

    def __init__(self, workers: int, refresh: float | None) -> None:
        self.workers, self.slots, self.refresh = workers, workers * SLOTS_PER_WORKER, refresh
        self.lock = threading.Condition()
        self.ready: list[Member] = []
        self.starting: list[Member] = []
        self.counts = dict.fromkeys(("briefs", "brief_bytes", "tasks", "answer_bytes", "lost_workers", "retries"), 0)
        self.current: tuple[int, list[Any]] = (0, [])
        self.weights_due = self.last_loss = 0.0

    def open(self, guests: Guests) -> None:
        self.guests = ray.put(guests)
        self.starting = [self.start() for _ in range(self.workers)]
        opening = [member.opened for member in self.starting]
        ray.wait(opening, timeout=PATIENCE_SECONDS)
        ray.wait(opening, num_returns=min(self.workers, cluster_cores()), timeout=STRAGGLER_SECONDS)
        self.admit()
        if not self.ready:
            raise RuntimeError(f"no worker started in {PATIENCE_SECONDS:.0f} s; each needs a free CPU in the cluster")

    def start(self) -> Member:
        options = {"num_cpus": 1, "name": f"plyground-worker-{uuid.uuid4().hex}"}
        actor: Any = ray.remote(Worker).options(**options).remote()
        return Member(actor, actor.open.remote(_native.__version__, self.guests))

    def admit(self) -> None:
        """Puts the actors that have started to work."""
        opening = [member.opened for member in self.starting]
        opened = set(ray.wait(opening, num_returns=len(opening), timeout=0)[0]) if opening else set()
        for member in [member for member in self.starting if member.opened in opened]:
            self.starting.remove(member)
            try:
                ray.get(member.opened)
                self.ready.append(member)
            except LOSSES as error:
                if not self.counts["tasks"]:
                    raise RuntimeError(
                        f"a worker cannot start; is plyground installed on every node? {error}"
                    ) from None
                self.starting.append(self.start())

    def wants_weights(self) -> bool:
        return time.monotonic() >= self.weights_due

    def brief(self, brief: bytes) -> None:
        self.counts["briefs"] += 1
        self.counts["brief_bytes"] += len(brief)
        self.current = (self.counts["briefs"], [ray.put(brief)])
        wait = len(brief) / WEIGHT_BYTES_PER_SECOND if self.refresh is None else self.refresh
        self.weights_due = time.monotonic() + wait

    def submit(self, task: bytes) -> "Ticket":
        return Ticket(self, task)

    def send(self, task: bytes) -> tuple[Member, Any] | None:
        """Gives a task to the least busy actor, if one has room for it within a moment."""
        with self.lock:
            self.admit()
            if not self.lock.wait_for(lambda: any(m.tasks < SLOTS_PER_WORKER for m in self.ready), POLL_SECONDS):
                if not self.ready and time.monotonic() > self.last_loss + PATIENCE_SECONDS:
                    raise RuntimeError(f"every worker has died, and Ray started no other in {PATIENCE_SECONDS:.0f} s")
                return None
            member = min(self.ready, key=lambda member: member.tasks)
            member.tasks += 1
            return member, member.actor.run.remote(*self.current, task)

    def answered(self, member: Member, answer: bytes) -> None:
        with self.lock:
            member.tasks -= 1
            self.lock.notify()
            self.counts["tasks"] += 1
            self.counts["answer_bytes"] += len(answer)

    def lost(self, member: Member) -> None:
        """Replaces a dead actor. The new one joins when the cluster has a CPU for it."""
        with self.lock:
            self.counts["retries"] += 1
            if member in self.ready:
                self.counts["lost_workers"] += 1
                self.ready.remove(member)
                self.last_loss = time.monotonic()
                ray.kill(member.actor)
                self.starting.append(self.start())

    def traffic(self) -> Json:
        return {"workers": self.workers, **self.counts}

    def close(self) -> None:
        for member in self.ready + self.starting:
            ray.kill(member.actor)


class Ticket:
    """A task on its way."""

    def __init__(self, pool: Pool, task: bytes) -> None:
        self.pool, self.task = pool, task
        self.sent: tuple[Member, Any] | None = None
        self.attempts = 0

    def poll(self) -> bytes | None:
        self.sent = self.sent or self.pool.send(self.task)
        if self.sent is None:
            return None
        member, reference = self.sent
        try:
            answer: bytes = ray.get(reference, timeout=POLL_SECONDS)
        except exceptions.RayTaskError:
            raise
        except exceptions.GetTimeoutError:
            return None
        except LOSSES as error:
            self.pool.lost(member)
            self.sent, self.attempts = None, self.attempts + 1
            if self.attempts == MOST_ATTEMPTS:
                raise RuntimeError(f"{MOST_ATTEMPTS} workers died while playing the same games: {error}") from None
            return None
        self.pool.answered(member, answer)
        return answer
