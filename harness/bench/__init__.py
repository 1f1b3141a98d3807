"""The speed table: Draftsafe, notmuch and Thunderbird on one made-up mailbox, in one run."""
