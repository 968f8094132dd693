def cleaned(title):
    return title.lower()
