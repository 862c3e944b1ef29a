"""Writing video: burning captions in and embedding them."""
