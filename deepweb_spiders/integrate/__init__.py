"""Many sources as one: subjects, attribute matching, query translation and merging."""
