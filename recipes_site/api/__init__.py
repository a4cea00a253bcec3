"""The JSON API, its tokens, the webhooks and the erasure of authors."""
