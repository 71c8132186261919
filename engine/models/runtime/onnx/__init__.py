"""Writing and running ONNX graphs.

checkpoint   reads the published weights; `quantization` makes them 8-bit or 4-bit
graph        writes nodes, for `llama` and `roberta`
session      runs a graph, for `decoder` and `encoder`
shape        what the graphs and their runners agree on
"""
