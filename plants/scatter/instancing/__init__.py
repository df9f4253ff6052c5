"""The second step of scattering: building plants, and standing them on their sites."""
