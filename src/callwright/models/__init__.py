"""What a model step talks to: providers, wire protocols and retries."""
