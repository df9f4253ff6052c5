"""What the built-in kits in `scripts/kit_sources` are made with."""
