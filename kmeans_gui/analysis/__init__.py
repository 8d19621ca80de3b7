"""What a clustering means and whether to trust it, as plain data for anything to draw. No Qt."""
