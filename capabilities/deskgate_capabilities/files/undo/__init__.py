"""Making changes so that a crash cannot leave half of one, and keeping what undoes them."""
