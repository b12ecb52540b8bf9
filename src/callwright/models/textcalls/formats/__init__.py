"""One small parser for each way of writing a call. `markup.table` lists them."""
