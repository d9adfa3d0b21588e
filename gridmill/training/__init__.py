"""Split a job for training, and score a model on it. docs/clean-split.md describes both."""
