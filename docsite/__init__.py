"""Makes the manual's reference (`make reference`) and its site (`make docs`)."""
