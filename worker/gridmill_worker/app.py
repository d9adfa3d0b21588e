"""The Celery app of one database. Redis holds only chunk ids, and may lose or repeat any."""

from typing import Any

from celery import Celery

from gridmill_worker.broker import Broker

TASK = "gridmill.solve_chunk"
QUEUE = "chunks"
# On Redis 0 is the highest priority, and each step of three has a list of its own.
PRIORITY_STEPS = {"high": 0, "normal": 3, "low": 6}
PRIORITY_SEPARATOR = ":"
SOCKET_SECONDS = 3


def key_prefix(database_identity: str) -> str:
    return f"gridmill:{database_identity}:"


class _App(Celery):  # type: ignore[misc]
    """Deaf to the CELERY_* variables of the user's other projects, which outrank any setting."""

    backend_cls = "disabled"

    def __init__(self, url: str) -> None:
        super().__init__("gridmill", set_as_current=False, fixups=[], broker=url)
        self._url = url

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(self._url, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(self._url, **options)


def make_app(broker: Broker, database_identity: str) -> Celery:
    app = _App(broker.celery_url)
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_default_queue=QUEUE,
        task_publish_retry=False,
        # Fetch a task only when a thread is free, so that a worker that joins late gets work.
        # The multiplier is then idle, but at 1 a single failed ack would block a slot for good.
        task_acks_late=True,
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1000,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": key_prefix(database_identity),
            "sep": PRIORITY_SEPARATOR,
            # The ledger's leases bring back lost work in seconds. Redis's record of unacked
            # messages would take minutes, and could not be written to a full Redis.
            "ack_emulation": False,
            "polling_interval": 0.1,
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
            "socket_keepalive": True,
            "max_retries": 0,
        },
    )
    return app
