"""Downloads of public corpora. Nothing else in the package downloads one."""
