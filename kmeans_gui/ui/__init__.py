"""The window. It draws frames and turns gestures into changes to the document."""
