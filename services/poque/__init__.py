"""poque. The public parts are `poque.v1`, `poque.client`, the command line and the file formats."""
