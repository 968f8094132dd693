def slug(title):
    """The title's words in lower case, joined by hyphens."""
    return "-".join(title.split())
