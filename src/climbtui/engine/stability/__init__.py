"""The noise and drift of one version: collects its runs, and compares them with the stored baseline."""
