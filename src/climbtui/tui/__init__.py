"""The app: screens and panes that start the engine and show its reports."""
