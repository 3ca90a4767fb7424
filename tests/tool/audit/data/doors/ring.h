struct ring { void *pages; };
