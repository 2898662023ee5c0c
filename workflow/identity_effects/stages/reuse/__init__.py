"""Finds what training has stored, and adopts what other code has. No fingerprint covers this."""
