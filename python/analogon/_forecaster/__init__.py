"""The Forecaster."""
