"""One module for each coding-agent CLI: how to start it, and how to read what it prints."""
