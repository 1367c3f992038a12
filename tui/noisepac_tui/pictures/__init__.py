"""What the panes show, as functions from plain data and a size to lines."""
