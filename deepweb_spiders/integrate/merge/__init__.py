"""Find the records that are one entity, with no training labels."""
