"""From features to stored fits, and from stored fits to labels. Knows arrays and tables only."""
