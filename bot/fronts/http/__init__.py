"""The plugin server's HTTP side: an ASGI application around the core.

listener   uvicorn              api        puts the routes together
gate       keys, rates, sizes   commands   POST /v1/commands/<name>
sign_in    links and sessions   routes     the other fixed routes
page       the page's files     openapi    the schema
mini_app   Telegram's users     init_data  Telegram's signature
errors     statuses             metrics    Prometheus
"""
