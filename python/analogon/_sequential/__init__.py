"""What the sequential models share: their base class, locks and loading."""
