"""Patches and packages as USD. It needs usd-core, which is optional, so import it inside functions."""
