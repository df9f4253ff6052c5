"""What every format's materials need: images, alpha, maps, UV placement and vertex colours."""
