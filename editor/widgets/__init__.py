"""The look, and the widgets that several panels share."""
