"""Making sense of a ground's mesh: its pieces, which side of each is the outside, and what lies within them."""
