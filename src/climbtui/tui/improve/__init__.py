"""The screen of `climbtui improve`."""
