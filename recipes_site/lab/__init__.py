"""Any engine mode on any documents: the page, and the code that `niban cluster` shares."""
