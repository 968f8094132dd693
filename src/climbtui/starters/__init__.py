"""Ready-made projects: the demo, and what `climbtui init` writes."""
