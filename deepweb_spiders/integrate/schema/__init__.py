"""Group sources by subject, and give each subject one interface."""
