"""Times the whole product as its users meet it: the window, the command and the API."""
