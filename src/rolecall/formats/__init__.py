"""Reading and writing documents, a module a format."""
