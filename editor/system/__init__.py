"""What the editor needs of the process and the computer: threads and preferences."""
