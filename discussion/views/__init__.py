"""Views for a problem's discussion and editorial."""
