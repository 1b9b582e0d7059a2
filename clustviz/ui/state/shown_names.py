"""Which of the user's names belong to the clusters of a frame."""

from weakref import WeakKeyDictionary

from clustviz.playback.state import PlayerState
from clustviz.scene.cluster_names import ClusterNames
from clustviz.scene.scene import Scene


class ShownNames:
    """Every view asks at every repaint, so the answer is kept for as long as its frame is."""

    def __init__(self) -> None:
        self._names = ClusterNames()
        self._matched: WeakKeyDictionary[PlayerState, dict[int, str]] = WeakKeyDictionary()

    def of(self, scene: Scene, state: PlayerState) -> dict[int, str]:
        table = state.run.table  # which is an earlier one until a rerun has its first frame
        same_rows = table.identity is scene.table.identity and len(table) == len(scene.table)
        if not (scene.names.given and state.frame and same_rows):
            return {}
        if scene.names is not self._names:
            self._names = scene.names
            self._matched.clear()
        if state not in self._matched:
            prepared = state.run.prepare().prepared
            self._matched[state] = scene.names.match(prepared, state.frame.labels)
        return self._matched[state]
