"""The kinds of step. Each is built once from its keys, and can declare its protections and run."""
