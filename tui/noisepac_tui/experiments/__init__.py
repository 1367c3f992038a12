"""Many runs of one set-up: the histogram of errors, and the sweep over the noise rate."""
