"""The ways in: each front builds requests and draws replies, and names no command."""
