"""Checks of an ONNX model folder."""
