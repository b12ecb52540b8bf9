"""What single providers refuse, in their own words. providers.py says which has which rule."""
