"""The queue of tasks, on SQLite or Redis."""
