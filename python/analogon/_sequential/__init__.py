"""What every sequential model shares. Start with `base`, which states the contract."""
