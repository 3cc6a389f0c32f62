"""The vault as an MCP server."""
