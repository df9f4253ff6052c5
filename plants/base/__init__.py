"""What every layer needs: errors, limits, safe file access and the data folders."""
