"""Free ports that stay free until their servers listen, and while those are started again."""

import contextlib
import socket
import sys


def reserve_ports(held: contextlib.ExitStack, *wanted: int) -> list[int]:
    """The ports wanted, with a free one for each 0.

    Linux gives a port that is bound to no one who asks for any free one, nor to an outgoing connection. Yet a
    server that names it may listen there, as long as we do not. Elsewhere it may not, so we must let go.
    """
    ports = []
    with contextlib.ExitStack() as briefly:
        for port in wanted:
            if not port:
                holder = (held if sys.platform == "linux" else briefly).enter_context(socket.socket())
                holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                holder.bind(("127.0.0.1", 0))
                port = holder.getsockname()[1]
            ports.append(port)
    return ports
