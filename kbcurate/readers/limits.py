"""What a reader refuses. Each limit is far above what real papers and exports need."""

MEGABYTE = 1 << 20

MAX_FILE_BYTES = 2048 * MEGABYTE  # Of a file of many records, once unzipped.
MAX_ARTICLE_BYTES = 200 * MEGABYTE  # Of a PDF, which is mostly pictures.
MAX_TEXT_BYTES = 32 * MEGABYTE  # Of one article or record in any other format.
MAX_PAGES = 2000
MAX_NESTING = 128  # Elements inside one another.
MAX_CAPTION_CHARACTERS = 5_000_000  # With footnotes, over all the tables of an article.
MAX_TABLE_COLUMNS = 1000
MAX_TABLE_POSITIONS = 2_000_000  # Rows times columns, over all the tables of an article.
