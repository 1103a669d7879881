"""The tool loop and the model chain. No other package imports `anthropic` or `openai`."""
