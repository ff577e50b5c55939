"""Each thing that can fill the screen. A page takes keys and draws lines, with no Textual."""
