"""The Classifier: the next label of a stream."""
