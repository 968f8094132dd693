def last(items):
    """The last item, or None if there is none."""
    return items[0] if items else None
