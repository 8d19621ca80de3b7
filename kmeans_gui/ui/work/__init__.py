"""Work that leaves the window or comes back to it: saved files, tables, scripts and new rows."""
