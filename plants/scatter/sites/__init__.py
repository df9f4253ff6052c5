"""The first step of scattering: choosing where plants stand."""
