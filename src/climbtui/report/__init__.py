"""One report, as text, Markdown, JSON or JUnit."""
