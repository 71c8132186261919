"""Engine work on other machines: a `BrokerEngine` in the bot, and any number of workers.

Taskiq queues a ticket for each job, which names a channel and nothing else. The worker that draws it talks
with the bot over Redis's publish and subscribe, which stores nothing, so no user's text is kept in Redis.

engine      the bot's end
worker      the far end
redis_bus   the queue and channels between them
copies      trained styles, copied to a worker
"""

from importlib.util import find_spec

from engine import UnavailableError

if not all(map(find_spec, ("redis", "taskiq", "taskiq_redis"))):
    raise UnavailableError('`broker.url` needs an extra. In a clone, run: pip install ".[broker]"')
