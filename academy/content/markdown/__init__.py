"""GitHub's dialect of Markdown: parsing it, and rendering it as safe HTML."""
