"""The main screen: the conversation, the input and the sidebar."""
