"""The checks that incoming data must pass to go live."""
