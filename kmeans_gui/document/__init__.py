"""What the user has asked for, and everything that follows from it. No Qt."""
