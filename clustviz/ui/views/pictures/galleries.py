"""Which pictures a step gives, where the rows of the table are pictures."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.autoencoder.model import Model
from clustviz.algorithms.autoencoder.story import Training
from clustviz.algorithms.pca.story import Principal, Stage
from clustviz.analysis.centres import centres_of
from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import Frame
from clustviz.data.pixel_grid import PixelGrid
from clustviz.data.preparation import sample_of
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.grid import signed_colours
from clustviz.ui.plot.palette import Palette, blend
from clustviz.ui.views.pictures.tiles import Tile

_MOST_CENTRES = 30
_MOST_COMPONENTS = 7
_EXAMPLES = 12
_ROWS_COMPARED = 500


class Gallery(NamedTuple):
    heading: Message
    tiles: list[Tile]


class Reconstructor(NamedTuple):
    caption: Message
    apply: Callable[[Floats], Floats]


def grid_of(state: PlayerState) -> PixelGrid | None:
    if state.projection is None or state.frame is None:
        return None
    space = state.projection.space
    return space.memo("pixel grid", None, partial(PixelGrid.of, space.prepared))


def inked(grid: PixelGrid, pixels: Floats) -> np.ndarray:
    """Strokes on an empty ground are drawn in ink on the page, and photographs in grey."""
    low, high = grid.span
    is_sparse = np.mean(grid.examples == low) > 0.3
    ends = (theme().surface, theme().ink) if is_sparse else ("black", "white")
    return grid.arranged(blend(*ends, (pixels - low) / (high - low or 1)))


def reconstructor(detail: object) -> Reconstructor | None:
    match detail:
        case Principal(analysis, stage, used=used) if stage >= Stage.CENTRED:
            count = used if stage is Stage.RECONSTRUCTED else 0
            caption = plural("{n} component", "{n} components", n=count) if count else msg("Mean")
            return Reconstructor(caption, partial(analysis.reconstructed, count=count))
        case Training(model=Model() as model):
            return Reconstructor(msg("Reconstruction"), model.reconstruct)
    return None


def row_tiles(grid: PixelGrid, detail: object, point: int) -> list[Tile]:
    """The row, the same with the added noise, and what the method makes of that."""
    prepared = grid.prepared
    row, values = int(prepared.rows[point]), prepared.points[[point]]
    tiles = [_row_tile(grid, row, grid.of_row(row))]
    if prepared.added_noise:
        tiles.append(Tile(msg("With noise"), inked(grid, grid.of_points(values)[0])))
    if method := reconstructor(detail):
        tiles.append(Tile(method.caption, inked(grid, grid.of_points(method.apply(values))[0])))
    return tiles


def component_tile(grid: PixelGrid, detail: Principal, index: int) -> Tile:
    loadings = grid.spread(detail.analysis.axes.components[[index]])[0]
    return Tile(f"PC{index + 1}", grid.arranged(signed_colours(loadings)))


def gallery(grid: PixelGrid, frame: Frame[object], looks: Palette) -> Gallery:
    detail, prepared = frame.detail, grid.prepared
    if isinstance(detail, Principal) and detail.found and prepared.keeps_columns:
        mean = Tile(msg("Mean"), inked(grid, grid.of_points(detail.analysis.axes.mean[None])[0]))
        shown = range(min(detail.found, _MOST_COMPONENTS))
        heading = msg("The mean and the components (blue is positive, and red negative)")
        return Gallery(heading, [mean, *(component_tile(grid, detail, i) for i in shown)])
    if (centres := centres_of(frame, prepared, _MOST_CENTRES)) and len(centres.clusters):
        tiles = [
            Tile(looks.name(k), inked(grid, pixels), looks.colour(k), looks.short_name(k))
            for k, pixels in zip(
                centres.clusters.tolist(), grid.of_points(centres.points), strict=True
            )
        ]
        own, mean_of = msg("The centre of each cluster"), msg("The mean of each cluster")
        return Gallery(mean_of if centres.are_means else own, tiles)
    points, heading = prepared.points[:_EXAMPLES], msg("The first rows")
    if isinstance(detail, Training) and detail.model:
        points, heading = detail.model.reconstruct(points), msg("The first rows, reconstructed")
    pictures = zip(prepared.rows.tolist(), grid.of_points(points), strict=False)
    return Gallery(heading, [_row_tile(grid, row, pixels) for row, pixels in pictures])


def _row_tile(grid: PixelGrid, row: int, pixels: Floats) -> Tile:
    return Tile(msg("Row {row}", row=row + 1), inked(grid, pixels), brief=str(row + 1))


def noise_left(grid: PixelGrid, detail: object) -> Message | None:
    """How far the noisy pixels are from the clean ones, before and after reconstruction."""
    prepared, method = grid.prepared, reconstructor(detail)
    if not prepared.added_noise or method is None:
        return None
    points = sample_of(len(prepared.points), _ROWS_COMPARED)
    clean = np.column_stack([column.values[prepared.rows[points]] for column in prepared.columns])
    noisy = prepared.points[points]
    before, after = (
        np.sqrt(np.nanmean((prepared.to_original(values) - clean) ** 2))
        for values in (noisy, method.apply(noisy))
    )
    return msg(
        "The typical error of a pixel is {before:.3g} with the noise, and {after:.3g} after "
        "reconstruction.",
        before=before,
        after=after,
    )
