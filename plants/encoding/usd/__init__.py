"""Building USD layers. Only this package imports usd-core, which is optional, so import it inside functions."""
