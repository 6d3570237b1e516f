"""Forms: their controls, labels and kinds, and what a submission sends."""
