"""From frames to events and rows, and choosing among them."""
