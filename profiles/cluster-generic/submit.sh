#!/bin/sh
exec python3 -B "$(dirname "$0")/jobs.py" submit "$@"
