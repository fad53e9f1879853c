"""Users' data on its way in and out: arrays, frames, times, labels and saved files."""
