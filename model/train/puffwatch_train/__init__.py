"""Trains, exports and measures puffwatch's model bundles.

A recipe names an encoder and a regime. `training` fits the `network` to `samples`,
`export` writes it as ONNX, `calibration` fits the rest of the bundle on scores that the
puffwatch binary gives, and `evaluation` measures the result through that binary.
"""
