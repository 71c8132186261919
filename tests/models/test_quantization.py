import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import Engine, Settings
from engine.models.runtime.onnx.graph import Graph
from engine.models.runtime.onnx.quantization import quantize
from engine.models.runtime.onnx.session import Session


def product(folder, kind, x, weight):
    graph = Graph(folder / "product.onnx")
    y = getattr(graph, kind)(graph.input("x", np.float32, ["rows", x.shape[1]]), weight.copy())
    graph.output("y", y, np.float32)
    graph.save()
    return Session(Engine(Settings(cache_dir=folder)).resources, folder / "product.onnx").run({"x": x})[0]


def test_a_product_bears_outliers_and_odd_widths(tmp_path):
    x, weight = (np.random.default_rng(0).normal(size=(rows, 200)).astype(np.float32) for rows in (5, 40))
    x[:, 0] *= 50
    x[1] *= 1000
    x[2] = 0
    exact = x @ weight.T
    error = np.linalg.norm(product(tmp_path, "linear", x, weight) - exact, axis=1)
    assert (error <= 0.02 * np.linalg.norm(exact, axis=1)).all()


def test_the_largest_products_do_not_saturate(tmp_path):
    x, weight = np.ones((4, 256), np.float32), np.ones((32, 256), np.float32)
    weight[16:] = -1
    assert np.allclose(product(tmp_path, "even_linear", x, weight), x @ weight.T, rtol=0.01)


@given(arrays(np.float32, (3, 7), elements=st.floats(-100, 100, width=32)))
def test_codes_restore_their_rows_and_each_pair_fits_in_sixteen_bits(rows):
    codes, scales = quantize(rows)
    assert (np.abs(codes * scales[:, None] - rows) <= 0.501 * scales[:, None]).all()
    assert 255 * np.abs(codes[:, :-1:2].astype(int) + codes[:, 1::2]).max() < 2**15
