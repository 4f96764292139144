"""Where jobs run: in a process of their own, on this machine or under a Dask worker."""
