"""Lines of styled text, and the canvas and plots that make them. Nothing here knows Textual."""
