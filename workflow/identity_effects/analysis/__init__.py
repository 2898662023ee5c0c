"""Tests, effect sizes and corrections. Nothing here imports TensorFlow or draws."""
