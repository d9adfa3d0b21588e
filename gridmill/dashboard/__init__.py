"""A read-only web page of jobs, workers and results."""
