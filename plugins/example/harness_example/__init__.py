"""An example plugin: the encoder `neighbours`, and the task `odd-one-out`."""
