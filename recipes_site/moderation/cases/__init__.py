"""The stored cases: loading them, bringing them up to date and handing them out."""
