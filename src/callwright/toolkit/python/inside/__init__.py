"""What runs in the sandbox, where Callwright itself cannot be imported. `keeper` starts it."""
