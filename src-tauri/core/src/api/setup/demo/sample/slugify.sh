#!/bin/sh
# Prints the slug of a title.
title=$1
printf '%s\n' "$title" | tr ' ' '-'
