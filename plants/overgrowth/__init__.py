"""What grows over other things: ivy and moss."""
