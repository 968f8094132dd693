"""Calls to models and coding agents: their cost, their rate limits and their replies."""
