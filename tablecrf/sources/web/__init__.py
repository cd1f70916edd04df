"""HTTP for the sources: a URL comes in, and a response or a page with its style sheets goes out.

Every request, a browser's too, passes through `fetcher`, so that pauses, limits and the `guard` against
private addresses hold for all of them.
"""
