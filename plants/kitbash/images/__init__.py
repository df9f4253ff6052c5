"""The artist's own image on a Part: as leaves on cards, or wrapped on its shapes."""
