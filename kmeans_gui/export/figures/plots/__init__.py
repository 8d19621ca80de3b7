"""Each plot shares out a box, and gives the layers that fill it."""
