"""The commands as MCP tools, over standard input and output or over streamable HTTP.

server        what both transports run
tools         a command as a tool
stdio, http   the transports
"""
