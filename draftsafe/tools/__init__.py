"""The MCP surface. Each public module here is a family of tools, declared with `_tool.tool`."""
