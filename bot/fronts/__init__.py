"""The ways in: each front builds requests and draws replies, and names no command.

telegram/, terminal/   chats
http/, mcp/            for programs; `programs` is what they share
web/                   the page and the Mini App
cli/                   the `frostline` program
service                what `frostline serve` runs
local, progress        the person at this machine: their files, and progress on standard error
"""
