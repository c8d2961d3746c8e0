"""What the similarity matrix says about a source span's counterpart."""

import numpy as np

from xlabsa.projection.scenes import Scene, columns, stack
from xlabsa.projection.views import Array

SHARP = 0.05
_SOFT = 2 * SHARP
_PADDING = -1.0
_TINY = 1e-20


def transport(weights: Array) -> Array:
    """Scales (..., S, T) weights until each word gives about one unit, so that words compete."""
    column_scale = np.ones_like(weights[..., :1, :])
    for _ in range(4):
        row_scale = 1 / (weights @ column_scale.swapaxes(-1, -2) + _TINY)
        column_scale = 1 / (row_scale.swapaxes(-1, -2) @ weights + 0.1)
    plan: Array = weights * row_scale * column_scale
    return plan


class Evidence:
    """SimAlign's matrix, kept soft: how each word spreads its mass over the other side's words."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        views = [query.view for query in scene.queries]
        self._cosine = stack([view.across for view in views], _PADDING)
        self._within_source = stack([view.within_source for view in views])
        self._within_target = stack([view.within_target for view in views])
        real = scene.source.present[:, :, None] & scene.target.present[:, None, :]
        soft = np.exp(self._cosine / np.float32(_SOFT)) * real
        sharp = soft * soft
        self._forward, self._backward = shares(sharp)
        self._soft_forward, self._soft_backward = shares(soft)
        self._plan = transport(sharp)
        self._mutual = self._forward * self._backward
        self._inside = scene.inside.astype(np.float32)
        self._span_cosine = scene.span_rows(self._cosine)
        self._best_of_source = self._cosine.max(2)
        self._best_of_target = self._cosine.max(1)
        self._received = np.minimum(_weigh(self._inside, self._forward), 1)
        self._given = _weigh(self._inside, self._backward)
        self._likeness = _weigh(self._inside, self._within_source)
        self._span_norm = np.sqrt((self._likeness * self._inside).sum(1, keepdims=True)) + 1e-3
        self._towards_span = _weigh(self._inside, self._cosine) / self._span_norm
        self.gain = self._received + self._given - 0.6

    def of_words(self) -> Array:
        """(B, T, features) of each target word."""
        scene = self._scene
        nearest = self._span_cosine.max(1)
        nearest_outside = (self._cosine - 2 * self._inside[..., None]).max(1)
        shortfall = self._span_cosine - scene.span_rows(self._best_of_source)[..., None]
        features = [
            self._received,
            self._given,
            np.log(self._received + 1e-4),
            np.log(self._given + 1e-4),
            np.minimum(_weigh(self._inside, self._soft_forward), 1),
            _weigh(self._inside, self._soft_backward),
            _weigh(self._inside, self._plan),
            _weigh(1 - self._inside, self._mutual),
            _weigh(scene.rivals.astype(np.float32), self._backward),
            nearest,
            nearest_outside,
            shortfall.max(1),
            self._towards_span,
            np.diagonal(np.roll(self._within_target, 1, 1), axis1=1, axis2=2),
            *self._context(),
        ]
        edges = np.concatenate([scene.edge_rows(self._cosine), scene.edge_rows(self._plan)], 1)
        return np.concatenate([columns(features), edges.swapaxes(1, 2)], -1)

    def _context(self) -> list[Array]:
        """Where the span's surroundings went, which tells repeated words apart."""
        scene, source, target = self._scene, self._scene.source, self._scene.target
        beyond = np.maximum(scene.first[:, None] - source.index, source.index - scene.last[:, None])
        nearby = np.where(beyond > 0, 0.6**beyond, 0).astype(np.float32)
        apart = np.abs(target.index[:, None] - target.index)
        reach = np.where(apart > 0, 0.7**apart, 0).astype(np.float32)
        support = [_weigh(nearby, self._plan) @ reach]
        for own, other in (source.sentence, target.sentence), (source.clause, target.clause):
            same_part = (own == own[scene.rows, scene.first, None]).astype(np.float32)
            from_part = _weigh(same_part, self._backward) * self._best_of_target
            together = (other[:, :, None] == other[:, None, :]).astype(np.float32)
            total = _weigh(self._best_of_target * target.present, together)
            support.append(np.clip(_weigh(from_part, together) / np.maximum(total, 0.1), 0, 1))
        return support

    def of_candidates(self, members: Array) -> Array:
        """(B, K, features) of the runs of target words that (B, K, T) `members` marks."""
        scene = self._scene
        across = members.swapaxes(1, 2)
        covered = scene.span_rows(self._soft_forward) @ across
        carried = np.minimum(scene.span_rows(self._plan) @ across, 1)
        nearest = (self._span_cosine[..., None] + 2 * (across[:, None] - 1)).max(2)
        norm = np.sqrt(((members @ self._within_target) * members).sum(2).clip(1e-3))
        pooled = _weigh(self._towards_span, across) / norm
        features = [pooled, pooled - pooled.max(1, keepdims=True)]
        for values in covered, carried, nearest:
            features += [_weigh(scene.span_share, values), values.min(1)]
            features += [values[:, 0], values[:, -1]]
        weakest = (self.gain[:, None] + 9 * (1 - members)).min(2)
        return columns([*features, weakest, _weigh(self._given, across) / members.sum(2)])

    def of_span(self) -> Array:
        """(B, features) of the source span and its pair."""
        scene, source, target = self._scene, self._scene.source, self._scene.target
        mutual = self._mutual.sum(2)
        features = []
        for values in self._best_of_source, mutual, self._plan.sum(2):
            inside = scene.span_rows(values)
            features += [(inside * scene.span_share).sum(1), inside.min(1), inside.max(1)]
            features.append((values * source.present).sum(1) / source.count)
        features += [
            (self._best_of_target * target.present).sum(1) / target.count,
            (self._likeness * (1 - self._inside)).max(1) / self._span_norm[:, 0],
            self._towards_span.max(1),
            self.gain.max(1),
        ]
        edges = scene.edge_rows(columns([self._best_of_source, mutual]))
        return np.concatenate([columns(features), edges.reshape(len(edges), -1)], 1)


def shares(weights: Array) -> tuple[Array, Array]:
    return (
        weights / (weights.sum(2, keepdims=True) + _TINY),
        weights / (weights.sum(1, keepdims=True) + _TINY),
    )


def _weigh(weights: Array, matrices: Array) -> Array:
    """The weighted sum of each matrix's rows: (B, N) and (B, N, M) give (B, M)."""
    total: Array = (weights[:, None] @ matrices)[:, 0]
    return total
