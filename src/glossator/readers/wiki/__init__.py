"""MediaWiki: wikitext, dumps and live wikis."""
