"""Expands the families in `cases/` into CUDA sources and a manifest."""
