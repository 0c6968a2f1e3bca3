"""Storage backends for uploaded files. They have no public URL: views serve the files."""
