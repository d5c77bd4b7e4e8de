"""MCP Academy: learn the Model Context Protocol on the real SDK."""
