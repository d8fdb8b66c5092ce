"""Runs any ONNX graph in Python and in a browser, and compares the two."""
