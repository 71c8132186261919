"""An OpenAI-compatible server on loopback, whose answers a test supplies."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", **more):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **more},
        "finish_reason": finish_reason,
    }
    return 200, json.dumps({"id": "1", "object": "chat.completion", "choices": [choice]})


@contextmanager
def chat_server(answer):
    """Yields `models.remote`. `answer(body, headers)` returns a status, and a body or its parts."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = (
                answer(request, self.headers) if self.path == "/v1/chat/completions" else (404, "{}")
            )
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Retry-After", "0")
                self.end_headers()
                for part in [body] if isinstance(body, str) else body:
                    self.wfile.write(part.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield {"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "big"}
        finally:
            server.shutdown()
