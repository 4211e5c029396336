"""The bounds against the literal recursion, each from cold."""

from common import cold

WIDTHS = (60, 80, 100, 150, 200, 250)


def figure_1b():
    loop = f"for w in {WIDTHS}:\n for m in ('xie', 'serra'):\n  "
    literal = cold(loop + "list(oracle.histograms(100, [w] * 10, m))", "import oracle")[0]
    setup = "import linreg_explorer as lx, pandas"
    ours = cold(f"lx.sweep_mlp(100, {WIDTHS}, 10)", setup)[0]
    print(f"Figure 1(b): {ours:.4f} s; literal recursion {literal:.2f} s; {literal / ours:.0f}x faster")


def table_1():
    setup = "import linreg_explorer as lx\nfrom linreg_explorer.bounds import paper, reproduce"
    time, peak, _ = cold("[reproduce.compare(row) for row in paper.ROWS[:6]]", setup)
    bare = cold("pass")[1]
    print(f"Table 1, exact: {time:.2f} s; peak {peak:.0f} MB, {peak / bare:.2f}x that of the import alone")


if __name__ == "__main__":
    figure_1b()
    table_1()
