"""The poset classifier against scikit-learn's MLP: time, scaling and, with --accuracy, accuracy."""

import sys

import numpy as np
from common import cold, seconds
from sklearn import datasets as sk
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

import linreg_explorer as lx
from linreg_explorer.poset import datasets, evaluation

SIX = ["iris", "wine", "breast_cancer", "digits", "moons", "xor"]


def fit_times():
    for name in SIX:
        data = datasets.load(name)
        X, y = scale(data.X), data.y
        ours = seconds(lambda X=X, y=y: lx.PosetClassifier().fit(X, y))
        theirs = seconds(lambda X=X, y=y: MLPClassifier((32,), random_state=0).fit(X, y))
        print(f"{name}: {ours * 1000:.0f} ms; MLPClassifier, 32 units, {theirs * 1000:.0f} ms; {theirs / ours:.1f}x")


def scaling():
    results = []
    for rows in (10_000, 100_000):
        setup = (
            "import warnings; warnings.simplefilter('ignore')\nfrom linreg_explorer import PosetClassifier\n"
            f"import numpy as np; rng = np.random.default_rng(0); X = rng.random(({rows}, 20)); y = X[:, 0] > X[:, 1]"
        )
        results.append(cold("PosetClassifier(max_iter=50, tol=0).fit(X, y)", setup))
        print(f"{rows:,} rows x 20, 50 iterations: {results[-1][0]:.2f} s, {results[-1][2]:.0f} MB")
    time, _, memory = np.divide(results[1], results[0])
    print(f"ten times the rows: {time:.1f}x the time, {memory:.1f}x the memory")


def accuracy():
    sets = {name: (data.X, data.y) for name in [*SIX, "circles"] for data in [datasets.load(name)]}
    X, progression = sk.load_diabetes(return_X_y=True)
    sets["diabetes, above the median"] = X, progression > np.median(progression)
    sets["make_classification"] = sk.make_classification(1000, 20, n_informative=6, n_classes=3, random_state=0)
    sets["make_gaussian_quantiles"] = sk.make_gaussian_quantiles(n_samples=900, n_features=4, random_state=0)
    for name, (X, y) in sets.items():
        models = {"default": lx.PosetClassifier(), "tuned": evaluation.tuned(y)}
        models |= {"logistic": evaluation.logistic(), "MLP": evaluation.small_mlp()}
        print(name, *(f"{key} {scores.mean():.3f}" for key, scores in evaluation.cross_validate(models, X, y).items()))


if __name__ == "__main__":
    with evaluation.quietly():
        if "--accuracy" in sys.argv:
            accuracy()
        else:
            fit_times()
            scaling()
