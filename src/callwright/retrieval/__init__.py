"""An index of documents, which follows their changes and is searched by words and by meaning."""
