"""The page of skerry.watch in real Chromium. As a package, these tests can share one browser."""
