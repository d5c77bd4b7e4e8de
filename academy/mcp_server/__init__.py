"""The academy as an MCP server, at /mcp. See docs/mcp.md."""
