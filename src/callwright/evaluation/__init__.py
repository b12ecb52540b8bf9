"""Runs cases against agents, and judges what they did."""
