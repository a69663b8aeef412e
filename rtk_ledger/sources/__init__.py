"""One module for each program whose files hold evidence. They are only ever read."""
