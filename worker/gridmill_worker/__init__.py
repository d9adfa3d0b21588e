"""The Celery app and its broker, the task, and recovery."""
