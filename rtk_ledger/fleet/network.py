"""Tells this machine's own addresses from all others."""

from ipaddress import ip_address


def is_loopback(name: str) -> bool:
    """Names are not looked up, since whoever answers the look-up could point one here."""
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.lower().rstrip(".") == "localhost"
