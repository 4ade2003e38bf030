from poque.gateway.sockets import peer_of_grpc
from tests.calls import refused


def test_a_call_whose_connection_has_closed_is_no_failure_of_the_platform():
    assert peer_of_grpc("ipv6:%5B::1%5D:5123") == ("::1", 5123)
    with refused("UNAVAILABLE"):
        peer_of_grpc("unknown")
