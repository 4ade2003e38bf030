"""A server on loopback that stands for a club's chat."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cr3t-w0rd"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server
        notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chat.tries.append(notice)
        chat.answers.wait()
        status = chat.status
        if status == 200:
            chat.notices.append(notice)
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class ClubChat(ThreadingHTTPServer):
    """It answers with `status`, and hangs while `answers` is clear."""

    def __init__(self, status):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.tries, self.notices = status, [], []
        self.answers = threading.Event()
        self.answers.set()
        # The time allowed for an answer is the platform's, and not apprise's shorter one.
        self.url = f"json://127.0.0.1:{self.server_port}/{SECRET}?rto=600"

    @property
    def titles(self):
        return [notice["title"] for notice in self.notices]

    def handle_error(self, request, client_address):
        """A sender that was given up on has closed its connection."""


@contextmanager
def club_chat(status=200):
    with ClubChat(status) as chat:
        threading.Thread(target=chat.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield chat
        finally:
            chat.answers.set()
            chat.shutdown()
