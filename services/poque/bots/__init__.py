"""House bots: their strategies, and the Celery worker that seats them."""
