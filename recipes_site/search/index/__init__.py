"""What search keeps of each recipe, written when it is saved."""
