"""A chat-completions server on loopback that asks for a list of terminal commands, one at a time."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.endswith("/chat/completions"):
            return self.send_error(404)
        results = {
            each["tool_call_id"]: each["content"] for each in request["messages"] if each["role"] == "tool"
        }
        self.server.received.update(results)
        message, reason = {"role": "assistant", "content": "Done."}, "stop"
        if request.get("tools") and (at := len(results)) < len(self.server.commands):
            function = {"name": "terminal", "arguments": json.dumps({"command": self.server.commands[at]})}
            call = {"index": 0, "id": f"call_{at}", "type": "function", "function": function}
            message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        streamed = request.get("stream")
        choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": reason}
        usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
        reply = json.dumps(
            {"id": "reply", "created": 0, "model": "mock", "choices": [choice], "usage": usage}
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if streamed else reply).encode())
        return None


@contextmanager
def mock_model(commands):
    """Yield the server's address, and the tool results that it was sent, by call id."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.commands, server.received = commands, {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.received
        finally:
            server.shutdown()
