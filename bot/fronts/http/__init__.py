"""The plugin server's HTTP side: an ASGI application around the core."""
