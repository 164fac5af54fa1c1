"""What goes into the `fitbook` package besides its code: chapters and tables."""
