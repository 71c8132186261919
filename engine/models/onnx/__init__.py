"""Writing and running ONNX graphs: `checkpoint` reads weights, `graph` writes nodes, `session` runs them."""
