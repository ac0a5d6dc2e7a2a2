check_PROGRAMS += tests/train/survival
