"""Git: the change, the checkouts and the commit."""
