"""What every client asks: which proxy, when to try again, what an address is."""
