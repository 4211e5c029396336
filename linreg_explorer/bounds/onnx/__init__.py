"""ONNX models as architectures. The package onnx is loaded only with these modules."""
