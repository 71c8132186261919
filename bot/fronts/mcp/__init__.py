"""The commands as MCP tools, over standard input and output or over streamable HTTP."""
