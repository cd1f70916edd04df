"""Corpora, metrics, baselines and cross-validation."""
