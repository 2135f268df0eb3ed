"""Training the coreference head over a finished model."""
