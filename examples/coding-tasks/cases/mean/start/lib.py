def mean(numbers):
    """The arithmetic mean, or 0 for no numbers."""
    return sum(numbers) // max(len(numbers), 1)
