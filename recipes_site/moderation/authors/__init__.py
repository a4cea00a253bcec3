"""An author is a name, in whichever sources it has recipes."""
