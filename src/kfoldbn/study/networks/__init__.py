"""Any discrete network as the truth: a user's file, or a family of random ones."""
