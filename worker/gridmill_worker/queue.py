"""The sending side of the queue: publish tasks, measure the lists, and take turns to sweep."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self, cast

import redis
from kombu.exceptions import KombuError
from redis.backoff import NoBackoff
from redis.retry import Retry

from gridmill_models.errors import Outage, Unreachable
from gridmill_solver.errors import InputError
from gridmill_worker import app
from gridmill_worker.broker import Broker

TURN_SECONDS = 2


class TaskQueue:
    def __init__(self, broker: Broker, database_identity: str) -> None:
        self.broker = broker
        self._prefix = app.key_prefix(database_identity)
        self._turn_key = f"{self._prefix}sweeper"
        self._app = app.make_app(broker, database_identity)
        self._connection = self._app.connection_for_write()
        self._redis = _client(broker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.collect()
        self._redis.close()

    def publish(self, chunk_ids: Iterable[int], priority: str) -> None:
        with _explained(self.broker):
            for chunk_id in chunk_ids:
                self._app.send_task(
                    app.TASK,
                    (chunk_id,),
                    priority=app.PRIORITY_STEPS[priority],
                    connection=self._connection,
                    ignore_result=True,
                )

    def list_key(self, priority: str) -> str:
        step = app.PRIORITY_STEPS[priority]
        return self._prefix + app.QUEUE + (f"{app.PRIORITY_SEPARATOR}{step}" if step else "")

    def is_empty(self, priority: str) -> bool:
        with _explained(self.broker):
            return not self._redis.llen(self.list_key(priority))

    def take_turn(self, worker: str) -> bool:
        """Become or stay the one worker that sweeps. Two at once would only repeat some tasks."""
        if self.sweeper() not in (None, worker):
            return False
        with _explained(self.broker):
            self._redis.set(self._turn_key, worker, nx=True, ex=TURN_SECONDS)
            self._redis.expire(self._turn_key, TURN_SECONDS)
        return self.sweeper() == worker

    def end_turn(self, worker: str) -> None:
        if self.sweeper() == worker:
            with _explained(self.broker):
                self._redis.delete(self._turn_key)

    def sweeper(self) -> str | None:
        with _explained(self.broker):
            return cast(str | None, self._redis.get(self._turn_key))


def require_reachable(broker: Broker) -> None:
    try:
        with _explained(broker), _client(broker) as client:
            client.ping()
    except Outage as outage:
        raise Unreachable(str(outage)) from None
    except (TypeError, ValueError):
        raise InputError(f"The URL of {broker.name} has an unknown option; remove it.") from None


def _client(broker: Broker) -> redis.Redis:
    return redis.Redis.from_url(
        broker.redis_url,
        socket_timeout=app.SOCKET_SECONDS,
        socket_connect_timeout=app.SOCKET_SECONDS,
        retry=Retry(NoBackoff(), 0),
        decode_responses=True,
        protocol=2,
    )


@contextmanager
def _explained(broker: Broker) -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, KombuError, OSError) as error:
        said = str(error).rstrip(".")
        raise Outage(
            f"Redis at {broker.name} is not available ({said}); check it and its URL."
        ) from None
