"""What every spider runs on: jobs, visits, progress and starting a crawl."""
