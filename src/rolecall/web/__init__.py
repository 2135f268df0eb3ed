"""The viewer and the HTTP API. Needs the `serve` extra."""
