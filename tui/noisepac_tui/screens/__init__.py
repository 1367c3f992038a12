"""The Textual screens. Each is a view of plain objects that live in the other packages."""
