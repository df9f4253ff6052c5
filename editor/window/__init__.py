"""The main window: its tabs, menus, docks and dialogs."""
