"""What trees say about arguments: the head of a span, and the span of a head."""
