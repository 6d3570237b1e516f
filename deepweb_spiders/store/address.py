"""Store addresses: which kind each is, and how to show one."""

import re


def is_mongodb(address: str) -> bool:
    return address.startswith(("mongodb://", "mongodb+srv://"))


def without_secrets(address: str) -> str:
    """A server's address with no user name, password or options. A file's path is unchanged."""
    if "://" not in address:
        return address
    return re.sub(r"://.*@", "://", address, flags=re.S).partition("?")[0]
