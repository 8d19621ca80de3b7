"""The parts of the window. Each takes the live document and shows one thing."""
