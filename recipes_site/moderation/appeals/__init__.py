"""An author asks for a hidden recipe to be looked at again."""
