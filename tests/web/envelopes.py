"""Streams of the Connect protocol, written and read as any client would."""

import json
import struct

ENVELOPED = "application/connect+json"


def envelope(request):
    content = json.dumps(request).encode()
    return struct.pack(">BI", 0, len(content)) + content


def envelopes(response):
    while head := response.read(5):
        flags, length = struct.unpack(">BI", head)
        yield flags, json.loads(response.read(length))
