"""What the widgets share: the workspace, the selection and the comparison of two panes."""
