"""What is minimized, and where its minimum lies: a loss on rows of data, or a formula."""
