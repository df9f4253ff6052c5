"""An artist's model files into a kit."""
