"""Forecasts of many series held in one long frame."""
