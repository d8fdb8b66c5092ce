"""One module for each thing that is compared. Each gives keys, with the value that every side has for them."""
