"""The settings of an exported picture, shared by the dialog and `clustviz render`."""

from clustviz.core.messages import msg
from clustviz.core.parameters import Integer

WIDTH = Integer("width", msg("Width"), msg("In pixels."), None, low=200, high=8000)
HEIGHT = Integer("height", msg("Height"), msg("In pixels."), None, low=200, high=8000)
