"""What the editor needs of the process and the computer: memory, threads and preferences."""
