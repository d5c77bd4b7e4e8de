"""The playground: any server, called from a form or with a raw line."""
