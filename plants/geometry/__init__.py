"""The arrays that everything shares. Metres, Z up, counter-clockwise front faces."""
