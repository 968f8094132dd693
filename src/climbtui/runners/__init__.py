"""One run in one checkout, here or on a cluster."""
