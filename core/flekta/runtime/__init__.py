"""What any job needs: compiled loops, threads and processes, safe output, and limits."""
