"""Channel settings. gRPC's defaults notice no dead peer and share a busy port in silence."""

MESSAGE_BYTES = 4 * 1024 * 1024
# Between services a message may hold a whole field of entrants.
INTERNAL_MESSAGE_BYTES = 64 * 1024 * 1024

Options = list[tuple[str, int]]

_KEEPALIVE: Options = [
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]


def server_options(message_bytes: int) -> Options:
    return [
        *_KEEPALIVE,
        ("grpc.so_reuseport", 0),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
        ("grpc.max_receive_message_length", message_bytes),
        # A whole field connects in the second that a tournament starts.
        ("grpc.server.max_pending_requests", 30_000),
        ("grpc.server.max_pending_requests_hard_limit", 40_000),
    ]


def channel_options() -> Options:
    return [
        *_KEEPALIVE,
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1_000),
        ("grpc.max_receive_message_length", INTERNAL_MESSAGE_BYTES),
        # A connection of the channel's own: a shared one would share its back-off too.
        ("grpc.use_local_subchannel_pool", 1),
        # We repeat calls ourselves, and gRPC's retries would copy every message.
        ("grpc.enable_retries", 0),
    ]


def direct_options() -> Options:
    """Left to itself, gRPC sends even a call to loopback through `https_proxy`."""
    return [*channel_options(), ("grpc.enable_http_proxy", 0)]
