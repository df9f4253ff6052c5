"""The panels round the viewport: gallery, node tree, rolls, variations and status."""
