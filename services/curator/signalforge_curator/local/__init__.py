"""The local judge, which needs no key: small trained networks, and rules of wording."""
