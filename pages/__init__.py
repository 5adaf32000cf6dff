"""The pages of the app, their shared widgets and the browser component."""
