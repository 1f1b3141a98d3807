"""How much of one message is read. Each limit is well above what real mail brings, and passing
one gives a warning beside what could be read."""

# The most generous providers accept 150 MB.
MESSAGE_BYTES = 160 * 2**20
# Mail servers refuse a head of more than 100 to 256 KB.
HEAD_BYTES = 2**20
# Exchange stops at 250 attachments; a list's digest has a few hundred parts.
PARTS = 2_000
# Each forward as an attachment adds two levels.
MIME_DEPTH = 50
# Of text and HTML together. A very large newsletter is 0.5 MB.
BODY_BYTES = 8 * 2**20
# Gecko lays out no more than 513 levels.
HTML_DEPTH = 512
