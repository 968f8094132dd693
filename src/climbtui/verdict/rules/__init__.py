"""The keep rules: which pairs to run, and what their scores decide."""
