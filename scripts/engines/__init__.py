"""Drawing exported files in other programs, under one light. Each `in_` file runs in a process of its own."""
