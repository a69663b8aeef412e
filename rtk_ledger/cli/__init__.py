"""The command line. Each command has its own module, which imports heavy parts only when it runs."""
