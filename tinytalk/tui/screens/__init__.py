"""Every screen but the chat. Each is imported when it is first opened."""
