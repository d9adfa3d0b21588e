"""A model's answers, for `score`. They come through the readers' formats, under other rules."""
