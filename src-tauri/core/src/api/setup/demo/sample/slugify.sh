#!/bin/sh
# Prints the slug of a title.
printf '%s\n' "$1" | tr ' ' '-'
