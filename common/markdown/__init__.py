"""Renders untrusted Markdown as sanitized HTML. The entry point is `rendering.render_markdown`."""
