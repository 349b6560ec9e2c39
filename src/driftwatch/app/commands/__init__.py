"""Each thing that a person can ask for. The CLI and the pages only parse and show."""
