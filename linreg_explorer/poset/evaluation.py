"""The classifier beside logistic regression and an MLP."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..progress import track
from .classifier import PosetClassifier


@contextmanager
def quietly() -> Iterator[None]:
    """For fits whose convergence is reported in other ways, or whose classes are known to be small."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The (least populated class|number of unique classes)")
        yield


def logistic() -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def small_mlp(seed: int = 0) -> Any:
    return make_pipeline(StandardScaler(), MLPClassifier((32,), max_iter=1000, random_state=seed))


def folds(y: np.ndarray, most: int = 5, seed: int = 0) -> StratifiedKFold:
    """Shuffled, stratified folds: ``most`` of them, or as many as leave two classes in every one."""
    sizes = np.sort(np.unique(y, return_counts=True)[1])
    if len(sizes) < 2 or sizes[-2] < 2:
        raise ValueError("too few rows to hold any out: at least two classes need two rows each")
    return StratifiedKFold(min(most, int(sizes[-2])), shuffle=True, random_state=seed)


def tuned(y: np.ndarray, seed: int = 0, depth: int = 1) -> GridSearchCV:
    """A classifier that chooses its bins and width by three folds of the data that it is fitted to."""
    classes = len(np.unique(y))
    grid = {"bins": [2, 4, 8], "hidden": [(each * classes,) * depth for each in (2, 4, 8)]}
    return GridSearchCV(PosetClassifier(random_state=seed), grid, cv=folds(y, 3, seed), error_score="raise")


def cross_validate(models: Mapping[str, Any], X: np.ndarray, y: np.ndarray, seed: int = 0) -> dict[str, np.ndarray]:
    """Each model's accuracy on each of the same folds."""
    splits = folds(y, seed=seed)
    with quietly():
        pairs = list(splits.split(X, y))
        return {
            name: np.array([clone(model).fit(X[a], y[a]).score(X[b], y[b]) for a, b in track(pairs)])
            for name, model in track(models.items())
        }


def hold_out(y: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows to train on, and about a quarter to test on; about ``most`` in all, and every class in training."""
    with quietly():
        train, test = next(folds(y, 4).split(y, y))
    rng, keep = np.random.default_rng(0), most / len(y)
    first = np.unique(y, return_index=True)[1]
    missing = first[~np.isin(y[first], y[train])]
    one_each = train[np.unique(y[train], return_index=True)[1]]
    train = np.union1d(train[rng.random(len(train)) < keep], np.concatenate([one_each, missing]))
    return train, np.setdiff1d(test[rng.random(len(test)) < keep], missing)
