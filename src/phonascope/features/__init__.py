"""One file a feature type, named as its config `type`."""
