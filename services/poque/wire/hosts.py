"""Telling this machine's own addresses from others."""

import ipaddress


def is_loopback(host: str) -> bool:
    """A connection to 0.0.0.0 or :: stays on the machine too. An IPv6 address may be in brackets."""
    try:
        ip = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_loopback or ip.is_unspecified
