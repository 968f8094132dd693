from cleaning import cleaned


def slug(title):
    return "-".join(cleaned(title).split())
