"""Find a site's search forms and harvest the databases behind them."""
