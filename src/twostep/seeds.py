"""The source of every random draw."""

import hashlib
import json


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on these parts alone, such as (seed, drug, fold, algorithm, inputs)."""
    text = json.dumps([str(part) for part in parts])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big") >> 1
