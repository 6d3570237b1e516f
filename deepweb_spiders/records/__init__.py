"""Result pages: data regions, aligned columns, paging and wrappers."""
