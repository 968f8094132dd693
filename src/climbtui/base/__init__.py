"""What every floor needs: errors, safe text, files, commands and processes."""
