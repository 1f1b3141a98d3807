"""What one document may cost. Past a limit, the text so far is given with a warning."""

# A 500-page report takes about 10 s, and a tool call has 45.
SECONDS = 25.0
# Of the worker's address space. Real documents need under 300 MB.
MEMORY_BYTES = 1536 * 2**20
# Of what is unpacked from an Office file. The XML of a very large spreadsheet is 100 MB.
UNPACKED_BYTES = 256 * 2**20
# About 1,500 pages.
CHARACTERS = 4_000_000
