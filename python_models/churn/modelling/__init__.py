"""Fits and predicts. Tables in, tables out."""
