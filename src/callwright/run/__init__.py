"""The two steps, limits and interrupts: what takes an agent from a prompt to its answer."""
