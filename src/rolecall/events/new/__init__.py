"""The rules on trees, until the old ones are gone."""
