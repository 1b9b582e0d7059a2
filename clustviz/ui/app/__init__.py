"""The application: starting it, its main window, its menus and crash recovery."""
