"""The live side of a harvest: one site's forms, their result pages and their rows."""
