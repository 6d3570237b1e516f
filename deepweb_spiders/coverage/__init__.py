"""How much of a web a crawl holds: samples, ranks and estimates."""
