"""The only caller of git. It provides Tree and History."""
