"""`clustviz render`: a picture of a saved scene, with no screen."""

import os
import sys
from argparse import Namespace

from clustviz.cli.arguments import Command, OutputPath, Parser
from clustviz.core.messages import msg
from clustviz.export.picture_size import HEIGHT, WIDTH


def _declare(parser: Parser) -> None:
    parser.add("scene", msg("The scene to draw."), metavar="SCENE.clustviz")
    parser.add(
        "picture",
        msg("The file to write: .png, .svg or .pdf for the saved step, or .gif for the whole run."),
        metavar="OUT",
        type=OutputPath,
    )
    for side in (WIDTH, HEIGHT):
        parser.add(f"--{side.name}", side.help)
    parser.add(
        "--view", msg("Draw only the page of this name, such as dendrogram."), metavar="PAGE"
    )
    parser.add("--chart", msg("Draw the chart beside the canvas."), action="store_true")
    parser.add("--dark", msg("Use the dark theme."), action="store_true")
    parser.add("--print", msg("Use black and white, for printing."), action="store_true")


def _act(arguments: Namespace) -> None:
    from clustviz.scene.storage import read_scene
    from clustviz.ui.app.launch import application

    width = arguments.width and WIDTH.parse(arguments.width)
    height = arguments.height and HEIGHT.parse(arguments.height)
    snapshot = read_scene(arguments.scene)
    if sys.platform == "linux":  # elsewhere the usual platform needs no screen, and has the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    from clustviz.ui.export.pictures import render

    render(
        snapshot,
        arguments.picture,
        width,
        height,
        chart=arguments.chart,
        dark=arguments.dark,
        view=arguments.view,
        black_and_white=arguments.print,
    )


COMMAND = Command("render", msg("Draw a saved scene as PNG, SVG, PDF or GIF."), _declare, _act)
