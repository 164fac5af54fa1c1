from nbformat.v4 import new_code_cell

from tools.bench.costs import cost


def test_peak_memory_is_the_kernels_and_not_the_benchmarks(tmp_path):
    held_here = b"x" * 600_000_000
    spent = cost([new_code_cell('len(b"x" * 200_000_000)')], tmp_path)
    assert 200 < spent.megabytes < len(held_here) / 1e6
