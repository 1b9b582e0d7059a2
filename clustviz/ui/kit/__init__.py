"""The parts that panels and dialogs are built from: the theme, widgets and forms."""
