"""The dashboard and the API. Routes parse, call and render; they hold no SQL and no arithmetic."""
